// The ECP5 blocks that Yosys has no model of, in the modes that it uses. netlist.py joins their pins into buses.

module DP16KD (
	input CLKA, CEA, WEA, RSTA, CLKB, CEB, WEB, RSTB,
	input [13:0] ADA, ADB,
	input [17:0] DIA, DIB,
	output reg [17:0] DOA, DOB
);
	parameter DATA_WIDTH_A = 18, DATA_WIDTH_B = 18, WRITEMODE_A = "NORMAL", WRITEMODE_B = "NORMAL", CONTENTS = "";

	reg [8:0] words[0:2047];
	initial $readmemh(CONTENTS, words);

	// Narrow ports leave the ninth bit out. Wide ones take their byte enables from the low address bits.
	function [35:0] read(input integer width, input [13:0] address);
		read = 0;
		if (width < 9) read = words[address[13:3]] >> (address[2:0] & -width) & (1 << width) - 1;
		else for (integer n = 0; n < width / 9; n++) read[9 * n +: 9] = words[(address[13:3] & -(width / 9)) + n];
	endfunction

	task write(input integer width, input [13:0] address, input [35:0] data);
		if (width < 9) for (integer n = 0; n < width; n++) words[address[13:3]][(address[2:0] & -width) + n] = data[n];
		else for (integer n = 0; n < width / 9; n++)
			if (width == 9 || address[n]) words[(address[13:3] & -(width / 9)) + n] = data[9 * n +: 9];
	endtask

	// Both ports have one clock. A port does not see what the other writes in the same cycle.
	reg [35:0] a, b;
	always @(posedge CLKA) begin
		a = read(DATA_WIDTH_A, ADA);
		b = read(DATA_WIDTH_B, ADB);
		if (CEA && WEA) begin
			write(DATA_WIDTH_A, ADA, {DIB, DIA});
			if (WRITEMODE_A == "WRITETHROUGH") a = read(DATA_WIDTH_A, ADA);
			if (WRITEMODE_A == "NORMAL") a = DOA;
		end
		if (CEB && WEB) begin
			write(DATA_WIDTH_B, ADB, DIB);
			if (WRITEMODE_B == "WRITETHROUGH") b = read(DATA_WIDTH_B, ADB);
			if (WRITEMODE_B == "NORMAL") b = DOB;
		end
		if (DATA_WIDTH_B == 36) begin
			if (CEB) {DOB, DOA} <= RSTB ? 0 : b;
		end else begin
			if (CEA) DOA <= RSTA ? 0 : a;
			if (CEB) DOB <= RSTB ? 0 : b;
		end
	end
endmodule

module MULT18X18D (input [17:0] A, B, input SIGNEDA, SIGNEDB, output [35:0] P);
	assign P = {{18{SIGNEDA & A[17]}}, A} * {{18{SIGNEDB & B[17]}}, B};
endmodule
