// A poker bot that speaks poker-arena's JSON-lines protocol. Try it with `arena check-bot FILE`.
// Standard output is for answers alone. Print anything else to std::cerr.
// Messages have no spaces between tokens, so a search finds a field without a JSON library.
#include <algorithm>
#include <iostream>
#include <string>

// The text from the value of the first field with this name to the end of the line.
std::string field(const std::string &line, const std::string &name) {
    std::string key = "\"" + name + "\":";
    size_t found = line.find(key);
    return found == std::string::npos ? "" : line.substr(found + key.size());
}

long long number(const std::string &line, const std::string &name) {
    return std::stoll(field(line, name));
}

bool is(const std::string &line, const std::string &name, const std::string &value) {
    return field(line, name).rfind(value, 0) == 0;
}

// The ranks of a list of cards: "AK" for ["As","Kd"].
std::string ranks(const std::string &line, const std::string &name) {
    std::string cards = field(line, name), found;
    for (size_t at = 2; at < cards.find(']'); at += 5) found += cards[at];
    return found;
}

std::string decide(const std::string &line) {
    if (is(line, "drawing", "true")) return R"("action":"discard","cards":[])";
    std::string hole = ranks(line, "hole"), seen = hole + ranks(line, "board");
    bool paired = false;
    for (char rank : hole) paired |= std::count(seen.begin(), seen.end(), rank) > 1;
    if (paired && is(line, "can_raise", "true"))
        return R"("action":"raise","to":)" + std::to_string(number(line, "min_raise_to"));
    if (paired || number(line, "to_call") <= number(line, "big_blind")) return R"("action":"call")";
    return R"("action":"fold")";
}

int main() {
    for (std::string line; std::getline(std::cin, line);) {
        if (is(line, "type", "\"hello\"")) std::cout << R"({"protocol":1})" << std::endl;
        if (is(line, "type", "\"act\""))
            std::cout << R"({"id":)" << number(line, "id") << "," << decide(line) << "}" << std::endl;
    }
}
