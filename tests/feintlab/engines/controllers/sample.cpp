// Usage: NPC.json DRAWS. Prints one line for each fact that the tests compare.
// Standard input has events for a `Pace`: see `paced` in test_npc.py.
#include <fstream>
#include <iostream>
#include <iterator>
#include <random>

#include "feintlab_npc.hpp"

int main(int, char** arguments) {
    std::ifstream file(arguments[1], std::ios::binary);
    feintlab::Npc npc;
    const std::string error = npc.load(std::string(std::istreambuf_iterator<char>(file), {}));
    if (!error.empty()) {
        std::cerr << error;
        return 2;
    }
    const int draws = std::stoi(arguments[2]);
    std::mt19937_64 random(1);
    auto uniform = [&] { return static_cast<double>(random() >> 11) * 0x1p-53; };

    for (int lead : {0, npc.lead_ticks, -npc.lead_ticks}) {
        const auto& plans = npc.plans[static_cast<std::size_t>(npc.situation(lead))];
        std::vector<int> counts(plans.size());
        for (int i = 0; i < draws; ++i)
            ++counts[&npc.sample_plan(npc.situation(lead), uniform()) - plans.data()];
        for (std::size_t i = 0; i < plans.size(); ++i)
            std::cout << "plan\t" << lead << '\t' << plans[i].name << '\t' << counts[i] << '\n';
    }
    for (const feintlab::Reaction& reaction : npc.reactions) {
        int count = 0;
        for (int i = 0; i < draws; ++i) count += npc.sample_reaction_ticks(uniform()) == reaction.ticks;
        std::cout << "reaction\t" << reaction.ticks << '\t' << count << '\n';
        for (const feintlab::Move& threat : npc.opponent_moves)
            for (int age = 0; age < 200; ++age) {
                const int answer = npc.defence_against(threat, age, reaction.ticks, npc.resting_defences);
                if (answer == feintlab::kNone) continue;
                std::cout << "answer\t" << reaction.ticks << '\t' << threat.name << '\t' << age << '\t'
                          << npc.moves[answer].name << '\n';
                break;
            }
    }
    for (int lead : {-99, -1, 0, 3, 99})
        std::cout << "turn\t" << npc.sample_turn(lead, 0).name << '\n';
    const feintlab::Step twins{0, {3, 5}};
    std::cout << "twins\t" << npc.sample_move(twins, 0.49) << '\t' << npc.sample_move(twins, 0.5) << '\n';

    feintlab::Pace pace(npc);
    std::string event;
    for (int a, b, c; std::cin >> event >> a >> b >> c;) {
        if (event == "contact") {
            pace.contact(a, b);
            continue;
        }
        const auto start = event == "round" ? pace.begin_round(a, 0.5) : pace.next_plan(a, b, c, 0.5);
        std::cout << "start\t" << static_cast<int>(start.situation) << '\t' << start.tick << '\n';
    }
}
