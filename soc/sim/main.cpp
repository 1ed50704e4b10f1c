// Clocks the SoC, with its UART on standard input and output.
// Usage: simulator CLOCK_HZ BAUD[,MAX_BAUD,LATENCY_MS] PROMPT LINGER_CYCLES [WAVEFORM [PROFILE]].
// simulator.py explains them.

#include <poll.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <unistd.h>
#ifdef __linux__
#include <asm/termbits.h>
#else
#include <termios.h>
#endif

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <fstream>
#include <optional>
#include <string>
#include <unordered_map>
#include <utility>

#include "Vtop.h"
#if VM_TRACE
#include "verilated_fst_c.h"
#endif

namespace {

constexpr int CYCLES_BETWEEN_SYSTEM_CALLS = 2048;
constexpr int FRAME_BITS = 10;
constexpr uint64_t BOOT_CYCLES = 2'000'000;
constexpr uint64_t SETTLE_CYCLES = 600'000; // a shell this long at its prompt has no more input to work on
constexpr int REST_MILLISECONDS = 50; // of sleep between slices, so that such a shell leaves the host's CPU alone
constexpr size_t MAX_UNREAD_BYTES = 1 << 20;

enum Ending { FINISHED = 0, FAILED = 10, SILENT = 11 };

// A signal ends the run in good order, so that a waveform is whole.
volatile sig_atomic_t signalled, asked_the_time;

void catch_signals()
{
	struct sigaction action = {}, before; // without SA_RESTART, so that a blocked write returns
	action.sa_handler = [](int) { signalled = true; };
	for (int number : {SIGINT, SIGHUP, SIGTERM, SIGPIPE}) {
		sigaction(number, nullptr, &before);
		if (before.sa_handler != SIG_IGN || number == SIGTERM)
			sigaction(number, &action, nullptr);
	}
	signal(SIGUSR1, [](int) { asked_the_time = true; });
}

// Follows what a terminal would show on its last line.
class Screen {
public:
	explicit Screen(std::string prompt) : prompt_(prompt) {}

	bool has_prompt() const { return !prompt_.empty(); }
	bool at_prompt() const { return has_prompt() && line_ == prompt_; }

	void show(char byte)
	{
		if (in_escape_ || byte == '\x1b')
			in_escape_ = !std::isalpha(static_cast<uint8_t>(byte));
		else if (byte == '\n' || byte == '\r')
			line_.clear();
		else if (line_.size() <= prompt_.size())
			line_.push_back(byte);
	}

private:
	const std::string prompt_;
	std::string line_;
	bool in_escape_ = false;
};

// The host's end of the line. Input is read only as fast as it is used, so that the pipe holds the rest.
class Host {
public:
	Host(std::string prompt, uint64_t settle, uint64_t linger) : screen_(prompt), settle_(settle), linger_(linger) {}

	uint32_t place = 0; // of the last instruction

	bool has_byte() const { return next_ < size_; }

	uint8_t take()
	{
		quiet_ = 0;
		return input_[next_++];
	}

	void give(uint8_t byte)
	{
		quiet_ = 0;
		output_.push_back(byte);
		screen_.show(byte);
	}

	// The program's reason for failing, if it has one, then a zero.
	void hear_last_words(char byte)
	{
		if (byte && !has_ended_)
			last_words_.push_back(byte);
		has_ended_ |= !byte;
	}

	bool has_ended() const { return has_ended_; }

	// How the simulation ends, once it should.
	std::optional<Ending> exchange()
	{
		cycles_ += CYCLES_BETWEEN_SYSTEM_CALLS;
		quiet_ += CYCLES_BETWEEN_SYSTEM_CALLS;
		if (std::exchange(asked_the_time, false))
			fprintf(stderr, "cycles: %llu\n", static_cast<unsigned long long>(cycles_));
		prompted_ |= screen_.at_prompt();
		const bool resting = screen_.at_prompt() && quiet_ >= settle_;
		const bool heard = flush();
		if (has_ended_ && !last_words_.empty()) {
			fprintf(stderr, "%s\n", last_words_.c_str());
			return FAILED;
		}
		if (has_ended_ || !heard || signalled || (closed_ && (!linger_ || resting)))
			return FINISHED;
		if (closed_ && !prompted_ && quiet_ >= linger_) {
			fprintf(stderr, "near 0x%08x\n", place);
			return SILENT;
		}

		// A shell may drop what comes before its first prompt.
		const bool booted = !screen_.has_prompt() || prompted_ || cycles_ >= BOOT_CYCLES;
		const bool hungry = booted && !closed_ && !has_byte();
		pollfd ends[] = {{hungry ? STDIN_FILENO : -1, POLLIN, 0}, {STDOUT_FILENO, 0, 0}};
		poll(ends, 2, resting ? REST_MILLISECONDS : 0);
		if (ends[0].revents) {
			next_ = 0;
			size_ = read(STDIN_FILENO, input_, sizeof input_);
			closed_ = size_ == 0 || (size_ < 0 && errno != EAGAIN);
		}
		return ends[1].revents ? std::optional(FINISHED) : std::nullopt;
	}

private:
	// A pipe blocks when it is full. A pseudo-terminal does not: like a board, the SoC talks on with nobody reading.
	bool flush()
	{
		for (ssize_t done; !output_.empty(); output_.erase(0, done)) {
			if ((done = write(STDOUT_FILENO, output_.data(), output_.size())) < 0) {
				output_.resize(std::min(output_.size(), MAX_UNREAD_BYTES));
				return errno == EAGAIN;
			}
		}
		return true;
	}

	Screen screen_;
	const uint64_t settle_, linger_;
	uint64_t cycles_ = 0, quiet_ = 0;
	bool prompted_ = false, closed_ = false, has_ended_ = false;
	uint8_t input_[4096];
	ssize_t next_ = 0, size_ = 0;
	std::string output_, last_words_;
};

// The rate that a program has set on the pseudo-terminal, or 0 on a pipe.
uint64_t baud_of_port()
{
#ifdef __linux__
	termios2 settings;
	return ioctl(STDIN_FILENO, TCGETS2, &settings) ? 0 : settings.c_ospeed;
#else
	termios settings;
	return tcgetattr(STDIN_FILENO, &settings) ? 0 : cfgetospeed(&settings);
#endif
}

// A USB serial bridge, 8N1. A phase accumulator times the bits, as in the SoC's PHY. Asked for more than its highest
// rate, it runs at that one. With a latency, it hands the host what it has received only each time that has passed, and
// starts to send a millisecond, one USB frame, after the host does. A change of rate always takes that millisecond.
class Bridge {
public:
	Bridge(uint64_t clock_hz, uint64_t baud, uint64_t max_baud, uint64_t latency_ms)
		: clock_hz_(clock_hz), max_baud_(max_baud), millisecond_(clock_hz / 1000),
		  latency_(latency_ms * millisecond_), step_(step_of(baud))
	{
	}

	uint32_t step_of(uint64_t baud) const { return (baud << 32) / clock_hz_; }
	uint64_t latency() const { return latency_; }

	void follow_port()
	{
		const uint32_t step = step_of(std::min(baud_of_port(), max_baud_));
		if (step && step != std::exchange(step_, step))
			tx_delay_ = millisecond_;
	}

	bool transmit(Host &host)
	{
		if (tx_bits_ && __builtin_add_overflow(tx_phase_, step_, &tx_phase_)) {
			tx_frame_ >>= 1;
			tx_bits_--;
		}
		if (tx_bits_)
			return tx_frame_ & 1;
		if (!host.has_byte()) {
			// Input is fetched between slices, so a shorter gap is none of the host's making.
			if (latency_ && ++tx_idle_ > CYCLES_BETWEEN_SYSTEM_CALLS)
				tx_delay_ = millisecond_;
		} else if (tx_delay_) {
			tx_delay_--;
		} else {
			tx_frame_ = 1 << 9 | host.take() << 1;
			tx_bits_ = FRAME_BITS;
			tx_idle_ = 0;
		}
		return !tx_bits_;
	}

	void receive(Host &host, bool level)
	{
		if (!rx_bits_ && !level) {
			rx_bits_ = FRAME_BITS;
			rx_phase_ = 1u << 31; // sample in the middle of each bit
		} else if (rx_bits_ && __builtin_add_overflow(rx_phase_, step_, &rx_phase_)) {
			rx_frame_ = rx_frame_ >> 1 | level << 9;
			if (!--rx_bits_ && level)
				held_.push_back(rx_frame_ >> 1);
		}
		if (++timer_ >= latency_) {
			for (char byte : held_)
				host.give(byte);
			held_.clear();
			timer_ = 0;
		}
	}

private:
	const uint64_t clock_hz_, max_baud_, millisecond_, latency_;
	uint64_t timer_ = 0, tx_idle_ = 0, tx_delay_ = 0;
	std::string held_;
	uint32_t step_, tx_phase_ = 0, tx_frame_ = 0, tx_bits_ = 0, rx_phase_ = 0, rx_frame_ = 0, rx_bits_ = 0;
};

// The design and its clock. A build with VM_TRACE also records its waveform.
class Soc : public Vtop {
public:
#if VM_TRACE
	void record(const char *path, uint64_t clock_hz)
	{
		half_period_ = 500'000'000'000 / clock_hz; // in picoseconds
		Verilated::traceEverOn(true);
		trace(&waveform_, 99);
		waveform_.set_time_resolution("1ps");
		waveform_.open(path);
	}
#endif

	void tick()
	{
		for (int level : {0, 1}) {
			sys_clk = level;
			eval();
#if VM_TRACE
			waveform_.dump(time_ += half_period_);
#endif
		}
	}

#if VM_TRACE
private:
	VerilatedFstC waveform_;
	uint64_t time_ = 0, half_period_ = 0;
#endif
};

// The cycles of each instruction: those since the one before it ended, so with its wait to be fetched.
class Profile {
public:
	explicit Profile(std::string path) : path_(path) {}

	void count(bool retired, uint32_t address)
	{
		waited_++;
		if (retired && !path_.empty())
			cycles_[address] += std::exchange(waited_, 0);
	}

	~Profile()
	{
		std::ofstream file(path_);
		for (const auto &[address, cycles] : cycles_)
			file << address << ' ' << cycles << '\n';
	}

private:
	const std::string path_;
	std::unordered_map<uint32_t, uint64_t> cycles_;
	uint64_t waited_ = 0;
};

// Only hashsoc's own SoC has the pins that show its program, and let that end the simulation.
template <class Design> auto watch(Design &soc, Host &host, Profile &profile, int) -> decltype(void(soc.retired_valid))
{
	if (soc.last_words_valid)
		host.hear_last_words(soc.last_words_data);
	host.place = soc.retired_address;
	profile.count(soc.retired_valid, soc.retired_address);
}

template <class Design> void watch(Design &, Host &, Profile &, long) {}

} // namespace

int main(int argc, char **argv)
{
	const uint64_t clock_hz = std::stoull(argv[1]);
	unsigned baud = 0, max_baud = clock_hz / 2, latency_ms = 0;
	sscanf(argv[2], "%u,%u,%u", &baud, &max_baud, &latency_ms);
	Bridge bridge(clock_hz, baud, max_baud, latency_ms);
	const uint32_t step = bridge.step_of(baud);
	const uint64_t line_delay = baud ? 2 * FRAME_BITS * clock_hz / baud + 2 * bridge.latency() : 0;
	Host host(argv[3], SETTLE_CYCLES + line_delay, std::stoull(argv[4]));
	Profile profile(argc > 6 ? argv[6] : "");
	Soc soc;

	catch_signals();
#if VM_TRACE
	soc.record(argv[5], clock_hz);
#endif
	soc.serial_tuning_word = step;
	soc.serial_rx = 1;
	for (int reset = 0; reset < 8; reset++)
		soc.tick();
	for (;;) {
		if (const auto ending = host.exchange())
			return *ending;
		if (step)
			bridge.follow_port();
		for (int cycle = 0; cycle < CYCLES_BETWEEN_SYSTEM_CALLS && !host.has_ended(); cycle++) {
			if (step) {
				soc.serial_rx = bridge.transmit(host);
				bridge.receive(host, soc.serial_tx);
			} else {
				soc.serial_in_valid = soc.serial_in_ready && host.has_byte();
				if (soc.serial_in_valid)
					soc.serial_in_data = host.take();
				if (soc.serial_out_valid)
					host.give(soc.serial_out_data);
			}
			watch(soc, host, profile, 0);
			soc.tick();
		}
	}
}
