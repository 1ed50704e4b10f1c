// A single-rate SDRAM of four banks at its pins, with bursts of one word. It ends the simulation if it is used against
// the data sheets. The times are the longer of the MT48LC16M16A2-75's and the M12L64322A-7's, in picoseconds.
//
// sdram.init has the contents, in 64-bit words. sdram_settings.init has the data lines that are stuck high in reads,
// then the address lines that are stuck low in activations.
module sdram #(parameter integer ROW_BITS = 13, COLUMN_BITS = 9, DATA_BITS = 16, PERIOD = 20_000) (
	input clock, cke, cs_n, ras_n, cas_n, we_n,
	input [1:0] ba,
	input [ROW_BITS - 1:0] a,
	input [DATA_BITS / 8 - 1:0] dm,
	inout [DATA_BITS - 1:0] dq
);
	localparam LOAD_MODE = 3'b000, REFRESH = 3'b001, PRECHARGE = 3'b010, ACTIVATE = 3'b011, WRITE = 3'b100, READ = 3'b101,
		NOP = 3'b111;
	localparam T_POWER_UP = 200_000_000, T_RCD = 20_000, T_RP = 20_000, T_RAS = 44_000, T_RFC = 70_000;
	localparam T_WR = 2 * PERIOD, T_MRD = 2 * PERIOD;
	localparam T_REFRESH = 2_000 * (64_000_000 >> ROW_BITS > 15_625 ? 15_625 : 64_000_000 >> ROW_BITS); // one may be late
	localparam PER_WORD = 64 / DATA_BITS;

	reg [63:0] words[0:(4 << ROW_BITS + COLUMN_BITS) / PER_WORD - 1];
	reg [31:0] settings[0:1];
	initial begin
		$readmemh("sdram.init", words);
		$readmemh("sdram_settings.init", settings);
	end

	longint now = 0, quiet_until = T_POWER_UP, refreshed = 0;
	longint activated[0:3], precharged[0:3], written[0:3];
	integer refreshes = 0;
	reg has_mode = 0, was_precharged = 0;
	reg [3:0] open = 0;
	reg [ROW_BITS - 1:0] rows[0:3];

	task require(input holds, input [8 * 48 - 1:0] reason);
		if (!holds) begin
			$fdisplay(32'h8000_0002, "the SDRAM model, at %0d ns: %0s", now / 1000, reason);
			$c("exit(70);");
		end
	endtask

	task require_idle(input [3:0] banks);
		for (integer bank = 0; bank < 4; bank++)
			if (banks[bank]) require(was_precharged && !open[bank] && now >= precharged[bank] + T_RP, "not precharged");
	endtask

	reg [DATA_BITS - 1:0] fetched, out;
	reg fetching = 0, driving = 0;
	assign dq = driving ? out : {DATA_BITS{1'bz}};

	wire [2:0] command = cke && !cs_n ? {ras_n, cas_n, we_n} : NOP;
	reg [31:0] place;
	always @(posedge clock) begin
		now += PERIOD;
		{out, driving, fetching} <= {fetched, fetching, command == READ};
		if (command != NOP) require(now >= quiet_until, "too soon after power-up, a refresh or the mode");
		case (command)
		LOAD_MODE: begin
			require_idle(-1);
			require(a == 'h020 && ba == 0, "only latency 2 and bursts of 1 are modelled");
			has_mode = 1;
			quiet_until = now + T_MRD;
		end
		REFRESH: begin
			require_idle(-1);
			refreshes++;
			refreshed = now;
			quiet_until = now + T_RFC;
		end
		PRECHARGE: begin
			for (integer bank = 0; bank < 4; bank++) if (a[10] || ba == bank) begin
				require(!open[bank] || now >= activated[bank] + T_RAS && now >= written[bank] + T_WR, "tRAS or tWR");
				open[bank] = 0;
				precharged[bank] = now;
			end
			was_precharged |= a[10];
		end
		ACTIVATE: begin
			require(has_mode && refreshes >= 2, "not initialised");
			require(now <= refreshed + T_REFRESH, "not refreshed");
			require_idle(1 << ba);
			open[ba] = 1;
			rows[ba] = a & ~settings[1];
			activated[ba] = now;
		end
		READ, WRITE: begin
			require(open[ba] && now >= activated[ba] + T_RCD, "no open row");
			require(!a[10], "auto precharge is not modelled");
			place = {rows[ba], ba, a[COLUMN_BITS - 1:0]};
			fetched <= words[place / PER_WORD][place % PER_WORD * DATA_BITS +: DATA_BITS] | settings[0];
			if (command == WRITE) begin
				require(!driving && !fetching, "a write against the data of a read");
				written[ba] = now;
				for (integer lane = 0; lane < DATA_BITS / 8; lane++)
					if (!dm[lane]) words[place / PER_WORD][place % PER_WORD * DATA_BITS + 8 * lane +: 8] = dq[8 * lane +: 8];
			end
		end
		NOP: ;
		default: require(0, "burst terminate is not modelled");
		endcase
	end
endmodule
