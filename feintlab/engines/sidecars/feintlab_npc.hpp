// Reads the npc.json of feintlab's minimax NPC, samples its plans, and times them with `Pace`.
// C++17 and its standard library; no exceptions.
//
//     feintlab::Npc npc;
//     std::string error = npc.load(json_text);                   // empty on success
//     const feintlab::Plan& plan = npc.sample_plan(feintlab::Situation::Neutral, random01());
//
// Every `u` is a uniform random number in [0, 1) from the game's own generator, so replays and
// lockstep stay deterministic. Times are ticks. Text is UTF-8. A move is an index into `moves`.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <string>
#include <string_view>
#include <vector>

namespace feintlab {

enum class Situation { Neutral, Ahead, Behind };
constexpr int kNone = -1;
using Defences = std::array<int, 3>;  // the answer to a strike at head, body and legs, or kNone

struct Move {
    std::string name, kind, clip;
    int free_tick = 0, total_ticks = 0;
    // An attack or feint looks, between two ages, like a strike at `level` that lands at a third.
    int level = 0, visible_tick = 0, looks_until_tick = 0, impact_tick = 0;
    int raise_ticks = 0, cover_ticks = 0;  // of a defence
};

// Wait, then start one of `moves`. With no moves, watch for that long, ready with `defences`.
struct Step {
    int wait_ticks = 0;
    std::vector<int> moves;
    Defences defences{kNone, kNone, kNone};
};

struct Plan {
    std::string name;
    double weight = 0;
    std::vector<Step> steps;
};

struct Reaction {
    int ticks = 0;
    double weight = 0;
};

namespace detail {

// Any JSON value. The members of an object are `items`, each with its `key`.
struct Json {
    std::string key, text;
    double number = 0;
    std::vector<Json> items;

    const Json& operator[](std::string_view name) const {
        static const Json absent;
        for (const Json& item : items)
            if (item.key == name) return item;
        return absent;
    }
    int whole() const { return std::fabs(number) < 1e9 ? static_cast<int>(number) : 0; }
};

class Parser {
public:
    explicit Parser(std::string_view text) : rest_(text) { take("\xEF\xBB\xBF"); }

    bool document(Json& out) { return value(out, 0) && skip_space().empty(); }

private:
    std::string_view rest_;

    std::string_view skip_space() {
        rest_.remove_prefix((std::min)(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
        return rest_;
    }
    bool take(std::string_view word) {
        if (rest_.substr(0, word.size()) != word) return false;
        rest_.remove_prefix(word.size());
        return true;
    }
    bool token(std::string_view word) {
        skip_space();
        return take(word);
    }
    bool value(Json& out, int depth) {
        if (depth > 32) return false;
        if (token("{")) return members(out, "}", depth);
        if (take("[")) return members(out, "]", depth);
        if (take("\"")) return quoted(out.text);
        return take("null") || take("true") || take("false") || number(out.number);
    }
    bool members(Json& out, std::string_view close, int depth) {
        if (token(close)) return true;
        do {
            Json& item = out.items.emplace_back();
            if (close == "}" && !(token("\"") && quoted(item.key) && token(":"))) return false;
            if (!value(item, depth + 1)) return false;
        } while (token(","));
        return token(close);
    }
    // Appends digits to `total`, and returns how many there were.
    int digits(double& total, int base = 10, int most = 300) {
        const std::string_view known = std::string_view("0123456789abcdef").substr(0, base);
        int count = 0;
        for (; count < most && !rest_.empty(); ++count, rest_.remove_prefix(1)) {
            const char letter = rest_[0] >= 'A' ? static_cast<char>(rest_[0] | 0x20) : rest_[0];
            const std::size_t digit = known.find(letter);
            if (digit == known.npos) break;
            total = total * base + static_cast<double>(digit);
        }
        return count;
    }
    // Not strtod, which wants a decimal comma in some locales.
    bool number(double& out) {
        const double sign = take("-") ? -1 : 1;
        double exponent = 0;
        if (!digits(out)) return false;
        const int decimals = take(".") ? digits(out) : 0;
        if (take("e") || take("E")) {
            const bool negative = !take("+") && take("-");
            if (!digits(exponent)) return false;
            if (negative) exponent = -exponent;
        }
        out *= sign * std::pow(10.0, exponent - decimals);
        return std::isfinite(out);
    }
    bool quoted(std::string& out) {
        while (!take("\"")) {
            if (take("\\u")) {
                if (!code_point(out)) return false;
                continue;
            }
            const bool escaped = take("\\");
            if (rest_.empty()) return false;
            const std::size_t control = std::string_view("bfnrt").find(rest_[0]);
            out += escaped && control != std::string_view::npos ? "\b\f\n\r\t"[control] : rest_[0];
            rest_.remove_prefix(1);
        }
        return true;
    }
    bool code_point(std::string& out) {
        double first = 0, second = 0;
        if (digits(first, 16, 4) != 4) return false;
        auto code = static_cast<unsigned>(first);
        if (code >> 10 == 0x36 && take("\\u") && digits(second, 16, 4) == 4)
            code = 0x10000 + ((code & 0x3FF) << 10) + (static_cast<unsigned>(second) & 0x3FF);
        const int tail = (code > 0x7F) + (code > 0x7FF) + (code > 0xFFFF);
        constexpr unsigned leads[] = {0x00, 0xC0, 0xE0, 0xF0};
        out += static_cast<char>(leads[tail] | (code >> (6 * tail)));
        for (int i = tail - 1; i >= 0; --i)
            out += static_cast<char>(0x80 | ((code >> (6 * i)) & 0x3F));
        return true;
    }
};

template <class Weighted>
const Weighted& pick(const std::vector<Weighted>& choices, double u) {
    double total = 0;
    for (const Weighted& choice : choices) total += choice.weight;
    double left = u * total;
    for (const Weighted& choice : choices)
        if ((left -= choice.weight) < 0) return choice;
    return choices.back();
}

}  // namespace detail

class Npc {
public:
    static constexpr int kVersion = 2;

    int ticks_per_second = 0, lead_ticks = 0, margin_ticks = 0;
    int rushed_lead_ticks = 3, shortest_footwork_ticks = 0, longest_footwork_ticks = 0;
    std::vector<Move> moves, opponent_moves;
    std::array<std::vector<Plan>, 3> plans;  // by Situation
    std::vector<Reaction> reactions;
    Defences resting_defences{kNone, kNone, kNone};  // for watching outside a plan
    std::vector<int> punishers;  // by lead, for an NPC that takes turns; otherwise empty
    std::vector<std::vector<Plan>> turn_plans;  // likewise, from `least_lead_ticks` up
    int least_lead_ticks = 0;

    // Returns what is wrong with the text, or nothing. Sample only after a load that succeeded.
    std::string load(std::string_view json_text) {
        *this = Npc();
        detail::Json root;
        if (!detail::Parser(json_text).document(root)) return "not valid JSON";
        if (root["format"].text != "feintlab-npc") return "not a feintlab NPC file";
        if (root["version"].whole() < 1 || root["version"].whole() > kVersion)
            return "version " + std::to_string(root["version"].whole()) +
                   " is not read; use the header that was written with this file";
        if (root["npc"].text.rfind("reactive", 0) == 0)
            return "this is a reactive NPC; use feintlab_controller.hpp";
        if (root["version"].whole() > 1) rushed_lead_ticks = root["rushed_lead_ticks"].whole();
        const auto& footwork = root["footwork_ticks"].items;
        if (footwork.size() != 2) return "no footwork_ticks";
        shortest_footwork_ticks = footwork[0].whole();
        longest_footwork_ticks = footwork[1].whole();
        ticks_per_second = root["ticks_per_second"].whole();
        lead_ticks = root["lead_ticks"].whole();
        moves = read_moves(root["fighter"]);
        opponent_moves = read_moves(root["opponent"]);
        read_reaction(root["reaction"]);
        for (const detail::Json& name : root["punishers"].items) punishers.push_back(index_of(name));
        for (const detail::Json& lead : root["leads"].items) {
            if (turn_plans.empty()) least_lead_ticks = lead["lead_ticks"].whole();
            turn_plans.emplace_back();
            for (const detail::Json& plan : lead["plans"].items) turn_plans.back().push_back(read_plan(plan));
            if (turn_plans.back().empty()) error_ = "no plan for a lead";
        }
        const char* const situations[] = {"neutral", "ahead", "behind"};
        for (std::size_t i = 0; i < plans.size(); ++i) {
            for (const detail::Json& plan : root["situations"][situations[i]]["plans"].items)
                if (plan["weight"].number > 0) plans[i].push_back(read_plan(plan));
            if (plans[i].empty()) error_ = std::string("no plan for ") + situations[i];
        }
        return error_;
    }

    // `ticks_ahead` is how much sooner than its opponent the NPC is free after an exchange.
    Situation situation(int ticks_ahead) const {
        if (ticks_ahead >= lead_ticks) return Situation::Ahead;
        return ticks_ahead <= -lead_ticks ? Situation::Behind : Situation::Neutral;
    }

    // The attack that is certain to land after a contact, or kNone.
    int punisher(int ticks_ahead) const {
        if (punishers.empty() || ticks_ahead < 0) return kNone;
        return punishers[(std::min)(static_cast<std::size_t>(ticks_ahead), punishers.size() - 1)];
    }

    const Plan& sample_plan(Situation in, double u) const {
        return detail::pick(plans[static_cast<std::size_t>(in)], u);
    }

    // For an NPC that takes turns, after each contact. `ticks_ahead` is negative if it is behind.
    const Plan& sample_turn(int ticks_ahead, double u) const {
        if (turn_plans.empty()) return sample_plan(situation(ticks_ahead), u);
        const auto at = static_cast<std::size_t>((std::max)(ticks_ahead - least_lead_ticks, 0));
        return detail::pick(turn_plans[(std::min)(at, turn_plans.size() - 1)], u);
    }

    // Draw it once for each exchange.
    int sample_reaction_ticks(double u) const { return detail::pick(reactions, u).ticks; }

    // A step's moves are interchangeable. kNone for a step that only watches.
    static int sample_move(const Step& step, double u) {
        if (step.moves.empty()) return kNone;
        const auto at = static_cast<std::size_t>(u * static_cast<double>(step.moves.size()));
        return step.moves[(std::min)(at, step.moves.size() - 1)];
    }

    // The reaction rule. Ask on each tick on which the NPC is free and watching, about each move
    // that the opponent began `age` ticks ago. Returns the defence to start now, or kNone.
    int defence_against(const Move& threat, int age, int reaction_ticks,
                        const Defences& ready) const {
        const int answer = ready[static_cast<std::size_t>(threat.level)];
        const int seen_age = age - reaction_ticks;
        if (answer == kNone || (threat.kind != "attack" && threat.kind != "feint")) return kNone;
        if (seen_age < threat.visible_tick || seen_age > threat.looks_until_tick) return kNone;
        const Move& defence = moves[static_cast<std::size_t>(answer)];
        const int spare = threat.impact_tick - defence.raise_ticks - age;
        return spare >= 0 && spare <= (std::min)(margin_ticks, defence.cover_ticks - 1) ? answer : kNone;
    }

private:
    std::string error_;

    static std::vector<Move> read_moves(const detail::Json& side) {
        std::vector<Move> found;
        for (const detail::Json& move : side["moves"].items) {
            const auto& levels = move["levels"].items;
            const std::string level = levels.empty() ? "head" : levels[0].text;
            found.push_back({move["name"].text, move["kind"].text, move["clip"].text,
                             move["free_tick"].whole(), move["total_ticks"].whole(),
                             level == "legs" ? 2 : level == "body" ? 1 : 0,
                             move["visible_tick"].whole(), move["looks_until_tick"].whole(),
                             move["impact_tick"].whole(), move["numbers"]["raise_ticks"].whole(),
                             move["numbers"]["cover_ticks"].whole()});
        }
        return found;
    }
    int index_of(const detail::Json& name) {
        for (std::size_t i = 0; i < moves.size(); ++i)
            if (moves[i].name == name.text) return static_cast<int>(i);
        if (!name.text.empty()) error_ = "no move is named " + name.text;
        return kNone;
    }
    Defences read_defences(const detail::Json& names) {
        return {index_of(names["head"]), index_of(names["body"]), index_of(names["legs"])};
    }
    void read_reaction(const detail::Json& rule) {
        const auto &ticks = rule["ticks"].items, &weights = rule["weights"].items;
        for (std::size_t i = 0; i < ticks.size() && i < weights.size(); ++i)
            reactions.push_back({ticks[i].whole(), weights[i].number});
        if (reactions.empty()) error_ = "no reaction times";
        margin_ticks = rule["margin_ticks"].whole();
        resting_defences = read_defences(rule["resting_defences"]);
    }
    Plan read_plan(const detail::Json& json) {
        Plan plan{json["name"].text, json["weight"].number, {}};
        for (const detail::Json& entry : json["steps"].items) {
            Step step{entry["wait_ticks"].whole(), {}, read_defences(entry["defences"])};
            for (const detail::Json& name : entry["moves"].items) step.moves.push_back(index_of(name));
            plan.steps.push_back(step);
        }
        return plan;
    }
};

// When the next plan starts, and from which situation. It holds the rush rule: against an opponent
// who attacks during the footwork, the NPC skips its own, and uses a smaller lead.
class Pace {
public:
    struct Start {
        Situation situation;
        int tick;
    };

    // `npc` must outlive this.
    explicit Pace(const Npc& npc) : npc_(&npc) {}

    Start begin_round(int tick, double u) {
        is_rushed_ = false;
        return neutral(tick, u);
    }

    // Tell it of every blow that hits or is stopped, before `next_plan`. `opponent_moved_tick` is
    // when the opponent first started a move in this round since the contact before.
    void contact(int tick, int opponent_moved_tick = kNever) {
        const bool is_early = opponent_moved_tick < quiet_until_;
        if (quiet_until_ == kNone || !(is_early || tick >= quiet_until_)) return;
        is_rushed_ = is_early;
        quiet_until_ = kNone;
    }

    // After a contact that ends the plan: a clean hit, or any other once it has no steps left.
    Start next_plan(int own_free_tick, int opponent_free_tick, bool is_knockdown, double u) {
        const int both_free = (std::max)(own_free_tick, opponent_free_tick);
        const int lead = opponent_free_tick - own_free_tick;
        if (is_knockdown) is_rushed_ = false;
        if (is_knockdown || std::abs(lead) < (is_rushed_ ? npc_->rushed_lead_ticks : npc_->lead_ticks))
            return neutral(both_free, u);
        if (lead < 0) return {Situation::Behind, both_free};
        return {Situation::Ahead, both_free - (std::min)(lead, npc_->lead_ticks)};
    }

    // If not, a neutral plan also waits for any strike in sight to arrive.
    bool is_rushed() const { return is_rushed_; }

private:
    static constexpr int kNever = 1 << 30;
    const Npc* npc_;
    bool is_rushed_ = false;
    int quiet_until_ = kNone;  // An opponent who moves before this is rushing.

    Start neutral(int tick, double u) {
        const int spread = npc_->longest_footwork_ticks - npc_->shortest_footwork_ticks + 1;
        const int footwork = npc_->shortest_footwork_ticks + static_cast<int>(u * spread);
        quiet_until_ = tick + footwork / 2;
        return {Situation::Neutral, is_rushed_ ? tick : tick + footwork};
    }
};

}  // namespace feintlab
