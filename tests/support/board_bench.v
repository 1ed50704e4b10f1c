// A ULX3S or a Colorlight around the design `hashsoc`, with the ports of the simulation's `main`.
// It has a flash and a DRAM, logs the engine's LED to led.log, and presses the reset button when it is sent a zero byte.
// board_bench.py defines the board's name and its chips' sizes.
`define NO_INCLUDES // Yosys's cell models are given as sources

module bench (
	input sys_clk,
	input [31:0] serial_tuning_word,
	input serial_rx,
	output serial_tx,
	input serial_in_valid,
	output serial_in_ready,
	input [7:0] serial_in_data,
	output serial_out_valid,
	output [7:0] serial_out_data
);
	wire led, dark, flash_clk, cs_n, mosi, miso, wp_n, hold_n, dram_clk, cke, dram_cs_n, ras_n, cas_n, we_n;
	wire [1:0] ba;
	wire [`ROW_BITS - 1:0] a;
	wire [`DATA_BITS / 8 - 1:0] dm;
	wire [`DATA_BITS - 1:0] dq;

	// Only a zero byte keeps the line low for more than eight and a half bits.
	reg [36:0] low_for = 0;
	always @(posedge sys_clk) low_for <= serial_rx ? 0 : low_for + serial_tuning_word;
	wire button = low_for[36:31] > 16;

	hashsoc fpga (
`ifdef ulx3s
		.rst(button), .user_led7(led), .user_btn2(0), .user_btn3(0), .user_btn4(0), .user_btn5(0), .user_btn6(0),
		.spiflash_wp(wp_n), .spiflash_hold(hold_n), .sdram_cke(cke), .sdram_cs_n(dram_cs_n), .sdram_dm(dm),
`else
		.cpu_reset_n(!button), .user_led_n0(dark),
`endif
		.clk25(sys_clk), .serial_rx(serial_rx | button), .serial_tx(serial_tx),
		.spiflash_cs_n(cs_n), .spiflash_mosi(mosi), .spiflash_miso(miso),
		.sdram_clock(dram_clk), .sdram_ras_n(ras_n), .sdram_cas_n(cas_n), .sdram_we_n(we_n), .sdram_ba(ba), .sdram_a(a),
		.sdram_dq(dq)
	);
`ifdef colorlight_i5
	assign led = !dark, cke = 1, dram_cs_n = 0, dm = 0; // the board ties these pins of its DRAM
`endif

	integer led_log;
	initial led_log = $fopen("led.log", "w");
	reg was_lit = 0;
	always @(posedge sys_clk) begin
		was_lit <= led;
		if (led != was_lit) begin
			$fdisplay(led_log, "%0d", led);
			$fflush(led_log);
		end
	end

	spi_flash #(`FLASH_LINES) flash (.cs_n(cs_n), .clock(flash_clk), .io0(mosi), .io1(miso), .io2(wp_n), .io3(hold_n));
	sdram #(`ROW_BITS, `COLUMN_BITS, `DATA_BITS, `PERIOD) sdram (
		.clock(dram_clk), .cke(cke), .cs_n(dram_cs_n), .ras_n(ras_n), .cas_n(cas_n), .we_n(we_n), .ba(ba), .a(a), .dm(dm),
		.dq(dq)
	);
endmodule

// The bench's clock stands for the PLL's output as well as its input.
module EHXPLLL (input CLKI, RST, STDBY, output CLKOP, CLKOS, CLKOS2, LOCK);
	parameter CLKI_DIV = 1, CLKFB_DIV = 1, FEEDBK_PATH = "";
	parameter CLKOP_ENABLE = "", CLKOP_DIV = 1, CLKOP_CPHASE = 0, CLKOP_FPHASE = 0;
	parameter CLKOS_ENABLE = "", CLKOS_DIV = 1, CLKOS_CPHASE = 0, CLKOS_FPHASE = 0;
	parameter CLKOS2_ENABLE = "", CLKOS2_DIV = 1, CLKOS2_CPHASE = 0, CLKOS2_FPHASE = 0;
	assign CLKOP = CLKI, CLKOS = CLKI;
	assign LOCK = !RST;
endmodule

module USRMCLK (input USRMCLKI, USRMCLKTS);
	assign bench.flash_clk = USRMCLKI & !USRMCLKTS;
endmodule

// LiteX uses it only to send a clock out.
module ODDRX1F (input SCLK, RST, D0, D1, output Q);
	assign Q = SCLK ? D0 : D1;
endmodule

// Stands for TRELLIS_IO, whose model in Yosys is beyond Verilator.
module two_way_pad #(parameter DIR = "BIDIR") (inout B, input I, T, output O);
	assign B = T ? 1'bz : I, O = B;
endmodule
