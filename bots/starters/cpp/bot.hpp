// What the bot and its transport share.
#pragma once

#include <memory>
#include <string>

#include "json.hpp"

// One seat of one match. Keep what it remembers in its members and not in globals, which a library
// may share with other seats.
class Bot {
public:
    virtual ~Bot() = default;

    // Answers one step. `you` is the bot's seat.
    virtual std::string choose(const Json &setup, const Json &view, int you) = 0;
};

// The transport calls this once, before the first step.
std::unique_ptr<Bot> make_bot();
