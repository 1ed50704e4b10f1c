// Clocks the SoC, with its UART on standard input and output. Usage: simulator CLOCK_HZ BAUD (0 for no delay).

#include <poll.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <string>

#include "Vtop.h"

namespace {

constexpr int CYCLES_BETWEEN_SYSTEM_CALLS = 2048;
constexpr int FRAME_BITS = 10;

// The host's end of the line. Input is read only as fast as it is used, so that the pipe holds the rest.
class Host {
public:
	bool has_byte() const { return next_ < size_; }
	uint8_t take() { return input_[next_++]; }
	void give(uint8_t byte) { output_.push_back(byte); }

	// False once the other side has gone.
	bool exchange()
	{
		for (ssize_t done; !output_.empty(); output_.erase(0, done))
			if ((done = write(STDOUT_FILENO, output_.data(), output_.size())) < 0)
				return false;
		pollfd input{STDIN_FILENO, POLLIN, 0};
		if (poll(&input, 1, 0) <= 0)
			return true;
		if (has_byte())
			return !(input.revents & POLLHUP);
		next_ = 0;
		size_ = read(STDIN_FILENO, input_, sizeof input_);
		return size_ > 0;
	}

private:
	uint8_t input_[4096];
	ssize_t next_ = 0, size_ = 0;
	std::string output_;
};

// The host's UART, 8N1. A phase accumulator times the bits, as in the SoC's PHY.
class Uart {
public:
	explicit Uart(uint32_t step) : step_(step) {}

	bool transmit(Host &host)
	{
		if (tx_bits_ && __builtin_add_overflow(tx_phase_, step_, &tx_phase_)) {
			tx_frame_ >>= 1;
			tx_bits_--;
		}
		if (!tx_bits_ && host.has_byte()) {
			tx_frame_ = 1 << 9 | host.take() << 1;
			tx_bits_ = FRAME_BITS;
		}
		return !tx_bits_ || tx_frame_ & 1;
	}

	void receive(Host &host, bool level)
	{
		if (!rx_bits_ && !level) {
			rx_bits_ = FRAME_BITS;
			rx_phase_ = 1u << 31; // sample in the middle of each bit
		} else if (rx_bits_ && __builtin_add_overflow(rx_phase_, step_, &rx_phase_)) {
			rx_frame_ = rx_frame_ >> 1 | level << 9;
			if (!--rx_bits_ && level)
				host.give(rx_frame_ >> 1);
		}
	}

private:
	const uint32_t step_;
	uint32_t tx_phase_ = 0, tx_frame_ = 0, tx_bits_ = 0, rx_phase_ = 0, rx_frame_ = 0, rx_bits_ = 0;
};

} // namespace

int main(int, char **argv)
{
	const uint32_t step = (std::strtoull(argv[2], nullptr, 10) << 32) / std::strtoull(argv[1], nullptr, 10);
	Host host;
	Uart uart(step);
	Vtop soc;
	const auto tick = [&soc] {
		soc.sys_clk = 0;
		soc.eval();
		soc.sys_clk = 1;
		soc.eval();
	};

	soc.serial_tuning_word = step;
	soc.serial_rx = 1;
	for (int reset = 0; reset < 8; reset++)
		tick();
	while (host.exchange()) {
		for (int cycle = 0; cycle < CYCLES_BETWEEN_SYSTEM_CALLS; cycle++) {
			if (step) {
				soc.serial_rx = uart.transmit(host);
				uart.receive(host, soc.serial_tx);
			} else {
				soc.serial_in_valid = soc.serial_in_ready && host.has_byte();
				if (soc.serial_in_valid)
					soc.serial_in_data = host.take();
				if (soc.serial_out_valid)
					host.give(soc.serial_out_data);
			}
			tick();
		}
	}
}
