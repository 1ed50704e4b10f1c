// An SPI NOR flash at its pins, in mode 0. It ends the simulation if it is used against the data sheets.
//
// flash.init has the contents, in 64-bit words; the rest is erased. flash_settings.init has the JEDEC id, which also
// gives the size, the sectors and the layout of the status; the quad enable bit; the lines that are stuck high in fast
// reads; the status's protection bits, any of which protects the whole chip; and the mode that the chip was left in.
// If there is a file flash.bin, each change is written to it at once.
module spi_flash #(parameter integer LINES = 4) (input cs_n, input clock, inout io0, io1, io2, io3);
	localparam WRITE_STATUS = 8'h01, PROGRAM = 8'h02, READ = 8'h03, STATUS = 8'h05, WRITE_ENABLE = 8'h06,
		ERASE_4_KIB = 8'h20, CLEAR_ERRORS = 8'h30, STATUS_2 = 8'h35, READ_DUAL = 8'h3b, READ_QUAD = 8'h6b, READ_ID = 8'h9f,
		WAKE = 8'hab, ERASE_BLOCK = 8'hd8, LEAVE_QPI = 8'hf5, ALL_HIGH = 8'hff;
	localparam CYPRESS = 8'h01, ISSI = 8'h9d, FL_S = 16'h0120;
	localparam PLAIN = 0, ASLEEP = 1, CONTINUOUS_DUAL = 2, CONTINUOUS_QUAD = 3, QPI = 4;
	// In clocks of the status being read. A real erase takes ten times as long or more, but this outlasts the watchdogs.
	localparam T_PROGRAM = 5_000, T_ERASE = 75_000;

	reg [63:0] words[0:(1 << 21) - 1];
	reg [23:0] settings[0:4];
	reg [15:0] status; // the second register above the first, with only the bits that last
	integer mode, file;
	initial begin
		for (integer place = 0; place < 1 << 21; place++) words[place] = -1;
		$readmemh("flash.init", words);
		$readmemh("flash_settings.init", settings);
		status = settings[1] << (settings[0][23:16] == ISSI ? 6 : 9) | settings[3];
		mode = settings[4];
		file = $fopen("flash.bin", "r+b");
	end
	wire [23:0] id = settings[0], last_address = (1 << id[7:0]) - 1;
	wire is_issi = id[23:16] == ISSI, is_cypress = id[23:16] == CYPRESS, is_fl_s = id[23:8] == FL_S;
	wire quad_enable = status[is_issi ? 6 : 9], is_protected = (status & (is_issi ? 'h3c : 'h401c)) != 0;
	wire [39:0] long_id = {id, is_fl_s ? 16'h4d01 : 16'h0}; // the FL-S with blocks of 64 KiB

	task fail(input string reason);
		$fdisplay(32'h8000_0002, "the flash model: %s (command %x)", reason, command);
		$c("exit(70);");
	endtask

	function [7:0] byte_at(input [23:0] at);
		byte_at = words[(at & last_address) >> 3][8 * at[2:0] +: 8];
	endfunction

	reg [3:0] out, driven = 0;
	wire [3:0] drives = cs_n ? 0 : driven, lines = {io3, io2, io1, io0};
	assign io0 = drives[0] ? out[0] : 1'bz, io1 = drives[1] ? out[1] : 1'bz;
	assign io2 = drives[2] ? out[2] : 1'bz, io3 = drives[3] ? out[3] : 1'bz;

	integer clocks = 0, busy_for = 0;
	reg [7:0] command, incoming, incoming_wide;
	reg [23:0] address;
	reg write_enabled = 0, has_refused = 0, stayed_high = 1;
	reg [7:0] page[0:255];
	wire is_busy = busy_for != 0 || has_refused;

	task save(input integer size); // the page or the sector that has the address
		integer first;
		first = address & last_address & -size;
		if (file != 0 && $fseek(file, first, 0) == 0) begin
			for (integer place = 0; place < size; place++) $fwrite(file, "%c", byte_at(first + place));
			$fflush(file);
		end
	endtask

	task erase(input integer size);
		for (integer place = 0; place < size / 8; place++) words[(address & last_address & -size) / 8 + place] = -1;
		save(size);
		busy_for = T_ERASE;
	endtask

	task write;
		reg [23:0] at;
		write_enabled = 0;
		if (command == WRITE_STATUS) begin
			if (is_issi && clocks != 16) fail("an ISSI chip has one status register");
			status = (clocks == 16 ? address[7:0] : {address[7:0], address[15:8]}) & ~16'b11; // one byte clears the second
			busy_for = T_ERASE;
		end else if (is_protected) has_refused = is_cypress;
		else if (command == ERASE_BLOCK) erase(65536);
		else if (command == ERASE_4_KIB) begin
			if (!is_fl_s || address < 'h20000) erase(4096);
		end else begin
			for (integer place = 0; place < 256; place++) begin
				at = {address[23:8], place[7:0]} & last_address;
				words[at >> 3][8 * at[2:0] +: 8] = byte_at(at) & page[place];
			end
			save(256);
			busy_for = T_PROGRAM;
		end
	endtask

	// A command takes effect as the chip is deselected after a whole byte.
	task finish;
		case (command)
		WRITE_ENABLE: if (clocks == 8) write_enabled = 1;
		CLEAR_ERRORS: if (clocks == 8) has_refused = 0;
		WRITE_STATUS: if (write_enabled && (clocks == 16 || clocks == 24)) write();
		ERASE_4_KIB, ERASE_BLOCK: if (write_enabled && clocks == 32) write();
		PROGRAM: if (write_enabled && clocks > 32 && clocks % 8 == 0) write();
		endcase
	endtask

	// In another mode than the plain one, the chip heeds only the way out.
	function leaves_mode;
		case (mode)
		ASLEEP: leaves_mode = clocks == 8 && incoming == WAKE;
		CONTINUOUS_DUAL: leaves_mode = clocks == 16 && stayed_high;
		CONTINUOUS_QUAD: leaves_mode = clocks == 8 && stayed_high;
		default: leaves_mode = clocks == 2 && incoming_wide == (is_issi || is_cypress ? LEAVE_QPI : ALL_HIGH);
		endcase
	endfunction

	task begin_command;
		case (command)
		PROGRAM: for (integer place = 0; place < 256; place++) page[place] = -1;
		STATUS_2: if (is_issi) fail("this would put an ISSI chip into QPI mode");
		READ_QUAD: if (!quad_enable || LINES < 4) fail("quad mode is off, or is not wired");
		READ, READ_DUAL, READ_ID, STATUS, WRITE_ENABLE, WRITE_STATUS, ERASE_4_KIB, ERASE_BLOCK: ;
		WAKE, ALL_HIGH, CLEAR_ERRORS: ;
		default: fail("no such command is modelled");
		endcase
		if (is_busy && !(command inside {STATUS, WAKE, ALL_HIGH, CLEAR_ERRORS})) fail("the chip is busy");
	endtask

	always @(posedge clock, posedge cs_n)
		if (cs_n) begin
			if (mode == PLAIN && clocks >= 8) finish();
			if (leaves_mode()) mode = PLAIN;
			clocks = 0;
			stayed_high = 1;
		end else begin
			if ((lines ^ out) & drives) fail("the FPGA drives a line against the chip");
			if (LINES == 4 && !quad_enable && !io3 && clocks >= 2) fail("HOLD# is low");
			{incoming, incoming_wide} = {incoming[6:0], io0, incoming_wide[3:0], lines};
			stayed_high &= io0;
			clocks++;
			if (busy_for) busy_for--;
			if (clocks == 8 && mode == PLAIN) begin
				command = incoming;
				begin_command();
			end
			if (clocks > 8 && clocks <= 32) address = {address[22:0], io0};
			if (clocks > 32 && clocks % 8 == 0 && command == PROGRAM) page[8'(address + (clocks - 40) / 8)] = incoming;
		end

	// Drives the next `width` bits of a byte, of which `sent` have gone. One line is IO1.
	task send(input [7:0] value, input integer sent, input integer width);
		out <= width == 1 ? value[7 - sent % 8] << 1 : value >> 8 - width - sent % 8 | settings[2];
		driven <= width == 1 ? 4'b0010 : (1 << width) - 1;
	endtask

	always @(negedge clock, posedge cs_n)
		if (cs_n) driven <= 0;
		else if (clocks >= 8 && mode == PLAIN) case (command)
		READ_ID: send(long_id >> 32 - (clocks - 8) / 8 * 8, clocks, 1);
		STATUS: send({status[7:2], write_enabled | is_busy, is_busy}, clocks, 1);
		STATUS_2: send(status[15:8], clocks, 1);
		READ: if (clocks >= 32) send(byte_at(address + (clocks - 32) / 8), clocks, 1);
		READ_DUAL: if (clocks >= 40) send(byte_at(address + (clocks - 40) / 4), 2 * clocks, 2);
		READ_QUAD: if (clocks >= 40) send(byte_at(address + (clocks - 40) / 2), 4 * clocks, 4);
		endcase
endmodule
