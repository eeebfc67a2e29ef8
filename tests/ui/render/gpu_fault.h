#pragma once

#include <vector>

namespace phantomscope::test {

/// Runs a kernel that traps, after which every CUDA call of this process fails. Returns whether it did.
bool poisonCuda();

/// Holds all the card's free memory while it lives.
class FullCard {
public:
    FullCard();
    ~FullCard();
    FullCard(const FullCard&) = delete;
    FullCard& operator=(const FullCard&) = delete;

private:
    std::vector<void*> blocks_;
};

}  // namespace phantomscope::test
