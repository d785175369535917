// Usage: POLICY TRACE. Prints what is wrong with the policy, or the trace's first wrong line.
#include <fstream>
#include <iostream>
#include <iterator>

#define check(condition) is_a_macro_in_unreal
#include "feintlab_controller.hpp"
#include "feintlab_npc.hpp"  // A game may have NPCs of both kinds.

static std::string read(const char* path) {
    std::ifstream file(path, std::ios::binary);
    return std::string(std::istreambuf_iterator<char>(file), {});
}

int main(int, char** arguments) {
    feintlab::Policy policy;
    const std::string bytes = read(arguments[1]), error = policy.load(bytes.data(), bytes.size());
    if (error.empty()) std::cout << feintlab::Controller::first_wrong_line(policy, read(arguments[2]));
    std::cout << error;
}
