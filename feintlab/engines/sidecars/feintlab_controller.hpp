// feintlab's reactive NPC. C++17 and its standard library; no exceptions.
//
//     feintlab::Policy policy;                       // one for any number of NPCs
//     std::string error = policy.load(bytes, size);  // of npc_policy.bytes; empty on success
//     feintlab::Controller npc(policy, seed);        // a new one for each bout
//     int move = npc.decide(tick, self, opponent, contact);  // on every tick, 60 a second
//
// A move is an index into that fighter's `moves` in npc.json. Tell the controller the truth as it
// is now: it delays what it sees of the opponent, and takes a feint for its attack until the
// reveal. It uses whole numbers only and allocates nothing, so copy it to save or roll back.
#pragma once

#include <algorithm>
#include <cstdint>
#include <sstream>
#include <string>
#include <vector>

namespace feintlab {

constexpr int kNoMove = -1;

// A fighter before this tick's inputs.
struct Fighter {
    int move = kNoMove;    // what it is doing; kNoMove when idle, or reeling from a hit
    int start_tick = 0;    // when that began. A feint keeps its attack's, a guard its first.
    int free_tick = 0;     // when it can act again, or last became able to
    bool is_down = false;
    int place_mm = 0;      // from the ring's middle towards its own ropes. A step counts once over.
};

class Policy {
public:
    // Returns what is wrong with the file, or nothing.
    std::string load(const void* bytes, std::size_t size) {
        const auto* from = static_cast<const unsigned char*>(bytes);
        std::vector<std::int32_t> read(size / 4);
        std::uint32_t sum = 0;
        for (std::int32_t& word : read) {
            std::uint32_t bits = 0;
            for (int shift = 0; shift < 32; shift += 8) bits |= std::uint32_t{*from++} << shift;
            word = static_cast<std::int32_t>(bits);
            sum += bits;
        }
        if (read.size() < 15 || read[0] != 0x43504E46) return "not a feintlab policy";
        if (read[1] != 2) return "use the controller that was written with this policy";
        if (4 * static_cast<std::size_t>(read[2]) != size || sum << 1) return "the policy is damaged";
        words_.swap(read);
        return "";
    }

private:
    friend class Controller;
    std::vector<std::int32_t> words_;
};

class Controller {
public:
    // `policy` must have loaded, and must outlive this. A seed and a bout give the same inputs.
    Controller(const Policy& policy, std::uint32_t seed) : policy_(&policy), dice_(seed ? seed : 1) {}

    // Moves start on these ticks, the player's too: one who starts between them beats the NPC.
    // A held guard drops on a beat that does not give it again.
    bool is_beat(int tick) const { return tick % word(kBeat) == 0; }

    // Beats on which it was free in a state that the solved fight never has, and so guarded.
    // More than a few in a round mean that the game's rules differ from those in npc.json.
    int unknown_views() const { return unknown_views_; }

    // The move to start on `tick`, or kNoMove. Ticks rise from 0 or more, and may skip a break.
    // `contact` is whether a blow of either fighter hit, or was stopped, on the tick before.
    int decide(int tick, Fighter self, Fighter opponent, bool contact) {
        const int beat = word(kBeat), ropes = word(kRopes), reaction = word(kReaction);
        if (self.move < 0 || self.move >= word(kOwnMoves)) self.move = kNoMove;
        if (opponent.move < 0 || opponent.move >= word(kOtherMoves)) opponent.move = kNoMove;
        const int own_mm = snap(self.place_mm, word(kNearest) - ropes, ropes);
        opponent.place_mm = snap(opponent.place_mm, word(kNearest) - own_mm,
                                 (std::min)(word(kFurthest) - own_mm, ropes));

        // What it sees now reaches it a reaction time later.
        for (int then = (std::max)(last_tick_, tick - reaction); then < tick; ++then)
            if (is_beat(then + reaction)) seen_[(then + reaction) / beat % 2] = see(opponent, then);
        last_tick_ = tick;
        if (self.move != kNoMove) {
            if (self.move != move_ || self.start_tick != start_tick_) input_tick_ = tick - 1;
            move_ = self.move, start_tick_ = self.start_tick, end_tick_ = tick;
            if (number(move_, kFeintOf) != kNoMove) feint_tick_ = start_tick_ + number(move_, kLock);
        }
        if (contact) {
            move_ = self.move, feint_tick_ = 0, felt_tick_ = tick - 1;
            felt_ = opponent;
        }
        if (!is_beat(tick)) return kNoMove;

        Sight other = seen_[tick / beat % 2];
        if (felt_tick_ >= (std::max)(tick - beat, 0))
            other = {kFelt | beats(felt_.free_tick - tick, 63) << 11, felt_.place_mm};
        // With no pose now, it recalls the one that it has just left, or the feint that it just gave.
        int own = own_pose(self, tick);
        const bool has_left = own == 0 && self.free_tick <= tick - beat;
        if (has_left) own = own_pose(self, tick - beat);
        else if (own == 0 && input_tick_ == tick - beat) own = move_ + 1;
        own = (own & 0x7FF) | beats(feint_tick_ - tick, 15) << 11;
        const int chain = move_ == kNoMove ? 0 : number(move_, kChain) - (std::max)(tick - self.free_tick, 0);
        if (chain > 0) own |= number(move_, kGroup) << 15 | beats(chain, 3) << 20;
        const int where = (own_mm + ropes) / 10 | (other.place_mm + ropes) / 10 << 10 |
                          int{self.free_tick == tick} << 20 | int{has_left} << 21;
        return choose(own | std::int64_t{other.pose} << 22 | std::int64_t{where} << 39,
                      tick >= self.free_tick);
    }

    // The first line of npc_trace.csv on which a controller gives another input, or 0 for none.
    static int first_wrong_line(const Policy& policy, std::string trace) {
        std::replace(trace.begin(), trace.end(), ',', ' ');
        std::istringstream cells(trace);
        cells.imbue(std::locale::classic());
        Controller npc(policy, 1);
        int line = 2;
        for (; cells.ignore(1000, '\n').peek() != EOF; ++line) {
            std::uint32_t seed = 0;
            int tick = 0, contact = 0, input = 0;
            Fighter pair[2];
            cells >> seed >> tick;
            for (Fighter& f : pair) cells >> f.move >> f.start_tick >> f.free_tick >> f.is_down >> f.place_mm;
            if (seed) npc = Controller(policy, seed);
            if (!(cells >> contact >> input) || npc.decide(tick, pair[0], pair[1], contact != 0) != input)
                return line;
        }
        return line == 2 ? line : 0;
    }

private:
    // The policy's words: a header, each fighter's moves, the views, and their odds.
    enum { kBeat = 4, kReaction, kGuard, kGrid, kRopes, kNearest, kFurthest, kDown,
           kOwnMoves, kOtherMoves, kViews, kHeaderWords };
    enum { kVisible, kFeintOf, kReveal, kTotal, kLock, kGroup, kChain, kPoses };
    static constexpr int kMoveWords = 41, kFelt = 126;
    struct Sight { int pose, place_mm; };

    const Policy* policy_;
    std::uint32_t dice_;
    Sight seen_[2] = {};  // for the next two beats
    Fighter felt_;        // the opponent, as the last contact left them
    int last_tick_ = -1000, felt_tick_ = -1, feint_tick_ = 0, unknown_views_ = 0;
    int move_ = kNoMove, input_tick_ = -1, start_tick_ = 0, end_tick_ = 0;  // its own last move, until it is hit

    int word(int at) const { return policy_->words_[static_cast<std::size_t>(at)]; }
    // The opponent's moves are numbered on from the NPC's.
    int number(int move, int field) const { return word(kHeaderWords + move * kMoveWords + field); }
    int beats(int ticks, int most) const {
        return ticks <= 0 ? 0 : (std::min)((ticks - 1) / word(kBeat) + 1, most);
    }
    // The nearest place that the solved fight has.
    int snap(int place_mm, int least, int most) const {
        const int past = (std::min)((std::max)(place_mm, least), most) - least, grid = word(kGrid);
        return least + (past + grid / 2) / grid * grid;
    }
    int pose(int move, int age_ticks, int busy_ticks, bool is_down) const {
        const int busy = beats(busy_ticks, 63);
        if (move == kNoMove) return busy << 11 | (is_down && busy ? word(kDown) : 0);
        return busy << 11 | number(move, kPoses + 2 * beats(age_ticks, 16) + (busy > 0));
    }
    int own_pose(const Fighter& self, int tick) const {
        const int shown = tick - word(kBeat) + 1 < end_tick_ ? move_ : kNoMove;
        return pose(shown, tick - start_tick_, self.free_tick - tick, self.is_down);
    }
    // The opponent on tick `then`, with times counted from the beat before it will be acted on.
    Sight see(const Fighter& other, int then) const {
        const int from = then + word(kReaction) - word(kBeat), age = then - other.start_tick;
        int move = other.move == kNoMove ? kNoMove : other.move + word(kOwnMoves);
        int free_tick = other.free_tick;
        if (move != kNoMove && number(move, kFeintOf) != kNoMove && age <= number(move, kReveal)) {
            move = number(move, kFeintOf) + word(kOwnMoves);
            free_tick = other.start_tick + number(move, kTotal);
        }
        if (move != kNoMove && age < number(move, kVisible)) move = kNoMove, free_tick = 0;
        return {pose(move, from - other.start_tick, free_tick - from, other.is_down), other.place_mm};
    }
    int choose(std::int64_t key, bool is_free) {
        dice_ ^= dice_ << 13, dice_ ^= dice_ >> 17, dice_ ^= dice_ << 5;
        const int views = kHeaderWords + (word(kOwnMoves) + word(kOtherMoves)) * kMoveWords;
        for (int low = 0, high = word(kViews); low < high;) {
            const int middle = (low + high) / 2, at = views + 3 * middle;
            const std::int64_t found = std::int64_t{word(at)} << 30 | word(at + 1);
            if (found == key) {
                int entry = word(at + 2);
                while (word(entry) >> 8 < static_cast<int>(dice_ >> 16)) ++entry;
                return (word(entry) & 0xFF) - 1;
            }
            if (found < key) low = middle + 1;
            else high = middle;
        }
        unknown_views_ += is_free;
        return is_free ? word(kGuard) : kNoMove;
    }
};

}  // namespace feintlab
