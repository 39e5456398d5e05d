#include "json.hpp"

#include <cstdlib>
#include <cstring>
#include <stdexcept>

class Json::Reader {
public:
    explicit Reader(const char *text) : next_(text) {}

    Json read_value() {
        Json value;
        if (accept("null")) return value;
        value.is_null_ = false;
        if (accept("{")) {
            value.items_ = read_members();
        } else if (accept("[")) {
            value.items_ = read_items();
        } else if (accept("\"")) {
            value.string_ = read_string();
        } else if (accept("true")) {
            value.number_ = 1;
        } else if (accept("false")) {
            value.number_ = 0;
        } else {
            value.number_ = read_number();
        }
        return value;
    }

private:
    const char *next_;

    // Passes over white space, and then over the token if it comes next.
    bool accept(const char *token) {
        next_ += std::strspn(next_, " \t\r\n");
        std::size_t length = std::strlen(token);
        if (std::strncmp(next_, token, length) != 0) return false;
        next_ += length;
        return true;
    }

    void expect(const char *token) {
        if (!accept(token)) throw std::runtime_error(std::string("the JSON lacks ") + token);
    }

    char read_char() {
        if (*next_ == '\0') throw std::runtime_error("the JSON ends inside a string");
        return *next_++;
    }

    std::vector<Json> read_members() {
        std::vector<Json> members;
        while (!accept("}")) {
            if (!members.empty()) expect(",");
            expect("\"");
            std::string key = read_string();
            expect(":");
            members.push_back(read_value());
            members.back().key_ = key;
        }
        return members;
    }

    std::vector<Json> read_items() {
        std::vector<Json> items;
        while (!accept("]")) {
            if (!items.empty()) expect(",");
            items.push_back(read_value());
        }
        return items;
    }

    std::string read_string() {
        std::string text;
        for (char symbol = read_char(); symbol != '"'; symbol = read_char()) {
            if (symbol == '\\') {
                text += read_escape();
            } else {
                text += symbol;
            }
        }
        return text;
    }

    std::string read_escape() {
        char symbol = read_char();
        switch (symbol) {
            case 'b': return "\b";
            case 'f': return "\f";
            case 'n': return "\n";
            case 'r': return "\r";
            case 't': return "\t";
            // Only a bot's name can have such a code, so it is left as it was written.
            case 'u': return "\\u";
            default: return std::string(1, symbol);
        }
    }

    double read_number() {
        char *end = nullptr;
        double number = std::strtod(next_, &end);
        if (end == next_) throw std::runtime_error("the JSON lacks a value");
        next_ = end;
        return number;
    }
};

Json Json::parse(const std::string &text) { return Reader(text.c_str()).read_value(); }

const Json &Json::operator[](const std::string &key) const {
    static const Json null;
    for (const Json &member : items_) {
        if (member.key_ == key) return member;
    }
    return null;
}
