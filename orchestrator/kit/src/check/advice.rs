//! Advice that several findings give.

pub(super) const FLUSH: &str = "Flush after each answer: print(action, flush=True) in Python, \
                                fflush(stdout) in C, std::endl in C++.";

pub(super) const USE_OWN_SEAT: &str =
    "The start message's `you` is the bot's index in `bots`. Keep it, and use bots[you].";
