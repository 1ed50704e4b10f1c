// A board's LEDs and buttons. Times are the SoC's, in milliseconds since the start.
//
// Each change of an LED adds a line to the file `leds`. Each line of buttons.init has a time, and the mask of the buttons
// that are pressed from then on.
module panel #(parameter integer CLOCK_HZ = 0) (input clock, input [7:0] lit, output reg [7:0] pressed = 0);
	integer leds, buttons, cycles = 0, now = 0, next_at = -1, next = 0;
	reg [7:0] shown = 0;
	initial begin
		leds = $fopen("leds", "w");
		buttons = $fopen("buttons.init", "r");
	end

	always @(posedge clock) begin
		if (lit != shown) begin
			for (integer led = 0; led < 8; led++)
				if (lit[led] != shown[led]) $fdisplay(leds, "LED %0d %0s at %0d ms", led, lit[led] ? "on" : "off", now);
			$fflush(leds);
			shown = lit;
		end
		if (cycles == 0 && now >= next_at) begin
			pressed <= next;
			if (buttons == 0 || $fscanf(buttons, "%d %d", next_at, next) != 2) next_at = 2 ** 31 - 1;
		end
		if (++cycles == CLOCK_HZ / 1000) {now, cycles} = {now + 32'd1, 32'd0};
	end
endmodule
