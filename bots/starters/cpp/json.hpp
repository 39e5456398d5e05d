// Reading JSON. For example: view["bots"][0]["score"].as_int()
#pragma once

#include <string>
#include <vector>

// A JSON value.
class Json {
public:
    // Throws std::runtime_error if the text can't be read.
    static Json parse(const std::string &text);

    // An object's member, which is_null() if the object has no such key.
    const Json &operator[](const std::string &key) const;
    // An array's item.
    const Json &operator[](int index) const { return items_.at(index); }
    // All of an array's items.
    const std::vector<Json> &items() const { return items_; }

    bool is_null() const { return is_null_; }
    bool as_bool() const { return number_ != 0; }
    int as_int() const { return static_cast<int>(number_); }
    double as_double() const { return number_; }
    const std::string &as_string() const { return string_; }

private:
    class Reader;

    bool is_null_ = true;
    double number_ = 0;
    std::string string_;
    // An array's items, or an object's members.
    std::vector<Json> items_;
    // Its key, if it is an object's member.
    std::string key_;
};
