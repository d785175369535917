// The exported minimax NPC, wired up as docs/engines/npc-file.md says, for Python to call.
#include <cstdint>
#include <deque>
#include <random>

#include "feintlab_npc.hpp"

namespace {
using feintlab::kNone;

// What the game knows before a tick. The last five are of the tick before.
struct Row {
    std::int64_t tick, is_round_start, own_free, own_feint_tick, other_free, is_down,
        other_started, is_contact, is_hit, has_hit, is_stopping;
};
struct Threat { int move, start_tick, ended_tick; };

feintlab::Npc npc;
bool heeds_rushes = true;
std::mt19937 dice;
double random01() { return std::uniform_real_distribution<>()(dice); }

struct Follower {
    static constexpr int kNever = 1 << 30;
    feintlab::Pace pace{npc};
    feintlab::Pace::Start start{};
    const feintlab::Plan* plan = nullptr;
    std::size_t step = 0;
    int reaction = 0, due_tick = kNone, other_moved_tick = kNever;
    bool has_begun = false, is_wary = false;
    std::deque<Threat> threats;

    void take_up(feintlab::Pace::Start next) {
        start = next, step = 0, due_tick = kNone, has_begun = false;
        is_wary = start.situation == feintlab::Situation::Neutral && !pace.is_rushed();
        plan = &npc.sample_plan(start.situation, random01());
        reaction = npc.sample_reaction_ticks(random01());
    }
    int defence(int tick, const feintlab::Defences& ready) const {
        for (const Threat& threat : threats) {
            const int age = tick - threat.start_tick;
            const int answer = npc.defence_against(npc.opponent_moves[threat.move], age, reaction, ready);
            if (answer != kNone && tick - reaction < threat.ended_tick) return answer;
        }
        return kNone;
    }
    bool is_strike_in_sight(int tick) const {
        if (threats.empty()) return false;
        const feintlab::Move& move = npc.opponent_moves[threats.back().move];
        const int age = tick - threats.back().start_tick;
        return move.visible_tick <= age - reaction && age - reaction <= move.looks_until_tick &&
               age <= move.impact_tick;
    }
    int decide(const Row& row) {
        const int tick = int(row.tick);
        if (row.is_round_start) {
            threats.clear(), other_moved_tick = kNever;
            take_up(pace.begin_round(tick, random01()));
        }
        if (row.other_started != kNone) {
            other_moved_tick = std::min(other_moved_tick, tick - 1);
            if (!threats.empty()) threats.back().ended_tick = tick - 1;
            threats.push_back({int(row.other_started), tick - 1, kNever});
            if (threats.size() > 2) threats.pop_front();
        }
        if (row.is_contact) {
            if (heeds_rushes) pace.contact(tick - 1, other_moved_tick);
            other_moved_tick = kNever;
            if (row.is_hit || row.has_hit || row.is_stopping) threats.clear();
            if (row.is_hit || row.has_hit || !has_begun || step == plan->steps.size())
                take_up(pace.next_plan(int(row.own_free), int(row.other_free), row.is_down, random01()));
        }
        if (tick < row.own_free) return kNone;
        has_begun = has_begun || (tick >= start.tick && !(is_wary && is_strike_in_sight(tick)));
        for (; has_begun && step < plan->steps.size(); ++step, due_tick = kNone) {
            const feintlab::Step& now = plan->steps[step];
            if (due_tick == kNone) due_tick = tick + now.wait_ticks;
            if (now.moves.empty() && tick >= due_tick) continue;
            int move = npc.sample_move(now, random01());
            if (move == kNone) move = defence(tick, now.defences);
            else if (tick < due_tick || (npc.moves[move].kind == "feint" && tick < row.own_feint_tick)) move = kNone;
            if (move != kNone) ++step, due_tick = kNone;
            return move;
        }
        return defence(tick, npc.resting_defences);
    }
};
std::vector<Follower> followers;
}  // namespace

extern "C" bool load(const char* text, int bouts, bool with_rush_rule) {
    heeds_rushes = with_rush_rule;
    dice.seed(0);
    followers.assign(bouts, Follower());
    return npc.load(text).empty();
}

extern "C" void decide(const Row* rows, int count, std::int64_t* inputs) {
    for (int bout = 0; bout < count; ++bout) inputs[bout] = followers[bout].decide(rows[bout]);
}
