// feintlab's reactive NPC. C++17 and its standard library; no exceptions.
//
//     feintlab::Policy policy;                       // one for any number of NPCs
//     std::string error = policy.load(bytes, size);  // of npc_policy.bytes; empty on success
//     feintlab::Controller npc(policy, seed);        // a new one for each bout
//     int move = npc.decide(tick, self, opponent, contact);  // on every tick, 60 a second
//
// A move is an index into that fighter's `moves` in npc.json. Tell the controller the truth as it
// is now: it delays what it sees of the opponent, and takes a feint for its attack until the
// reveal. It reads the fight midway between beats, so a report may be a tick or two early or late.
// It uses whole numbers only and allocates nothing, so copy it to save or roll back.
#pragma once

#include <algorithm>
#include <cstdint>
#include <sstream>
#include <string>
#include <vector>

namespace feintlab {

constexpr int kNoMove = -1;

struct Fighter {
    int move = kNoMove;    // what it is doing; kNoMove when idle, or reeling from a hit
    int free_tick = 0;     // when it can act again; any tick up to the present, if it can now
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
        if (read[1] != 3) return "use the controller that was written with this policy";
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

    // Counts states that the solved fight never has, inputs of its own that the game did not take,
    // and the opponent's moves that began between beats. More than a few in a round mean that the
    // game's rules differ from those in npc.json.
    int surprises() const { return surprises_; }

    // The move to start on `tick`, or kNoMove. Ticks rise from 0 or more, and may skip a break.
    // `contact` is whether a blow of either fighter has hit, or been stopped, since the last call.
    int decide(int tick, Fighter self, Fighter opponent, bool contact) {
        const int beat = word(kBeat), newest = (tick + beat - beat / 2) / beat - 1;
        if (opponent.move >= 0 && opponent.move < word(kOtherMoves)) opponent.move += word(kOwnMoves);
        else opponent.move = kNoMove;
        if (self.move < 0 || self.move >= word(kOwnMoves)) self.move = kNoMove;
        is_felt_ = is_felt_ || contact;
        for (read_ = (std::max)(read_, newest - 2); read_ < newest;) read(++read_ * beat, self, opponent);
        surprises_ += is_beat(tick + 1) && opponent.move != kNoMove && opponent.move != other_.move;
        return is_beat(tick) ? given_ = choose(own_.free_tick <= tick) : kNoMove;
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
            for (Fighter& f : pair) cells >> f.move >> f.free_tick >> f.is_down >> f.place_mm;
            if (seed) npc = Controller(policy, seed);
            if (!(cells >> contact >> input) || npc.decide(tick, pair[0], pair[1], contact != 0) != input)
                return line;
        }
        return line == 2 ? line : 0;
    }

private:
    // The policy's words: a header, both fighters' moves, the pairs of poses, and what those point to.
    enum { kBeat = 4, kGuard, kGrid, kRopes, kNearest, kFurthest, kDown, kOwnMoves, kOtherMoves,
           kPairs, kPlaces, kHeaderWords };
    enum { kIsHeld, kFeintOf, kReveal, kTotal, kLock, kGroup, kChain, kPoses };
    static constexpr int kMoveWords = 41, kFelt = 126;
    struct Reading : Fighter { int start_tick = 0; };

    const Policy* policy_;
    std::uint32_t dice_;
    Reading own_, other_;                          // after the beat numbered `read_`
    int read_ = -3, given_ = kNoMove, surprises_ = 0;
    int own_key_ = 0, other_key_ = 0, places_ = 0;  // its view on the next beat
    int feint_tick_ = 0, chain_tick_ = 0, last_move_ = 0;  // what bars its next move
    bool is_felt_ = false;

    int word(int at) const { return policy_->words_[static_cast<std::size_t>(at)]; }
    int number(int move, int field) const { return word(kHeaderWords + move * kMoveWords + field); }
    int beats(int ticks, int most) const {
        return ticks <= 0 ? 0 : (std::min)((ticks - 1) / word(kBeat) + 1, most);
    }
    // The nearest value that the solved fight has.
    static int snap(int value, int least, int most, int grid) {
        const int past = (std::min)((std::max)(value, least), most) - least;
        return least + (past + (grid - 1) / 2) / grid * grid;
    }
    int pose(int move, int age_ticks, int busy_ticks, bool is_down) const {
        const int busy = beats(busy_ticks, 63);
        if (move == kNoMove) return busy << 11 | (is_down && busy ? word(kDown) : 0);
        return busy << 11 | number(move, kPoses + 2 * beats(age_ticks, 16) + (busy > 0));
    }
    // A fighter after the beat on tick `then`. A feint that takes over an attack keeps its start.
    Reading follow(const Reading& last, const Fighter& told, int then) const {
        Reading now{told, then};
        now.free_tick = snap(told.free_tick, 0, then + 66 * word(kBeat), word(kBeat));
        if (now.move == kNoMove || last.move == kNoMove) return now;
        const bool is_same = now.move == last.move, was_busy = last.free_tick > then;
        if (is_same ? was_busy || now.free_tick <= then || number(now.move, kIsHeld)
                    : was_busy && number(now.move, kFeintOf) == last.move)
            now.start_tick = last.start_tick;
        return now;
    }
    // Take in the beat on tick `then`, and work out the view that it will have on the next.
    void read(int then, const Fighter& self, const Fighter& opponent) {
        const int next = then + word(kBeat), ropes = word(kRopes), nearest = word(kNearest);
        Reading own = follow(own_, self, then), other = follow(other_, opponent, then), seen = other_;
        own.place_mm = snap(own.place_mm, nearest - ropes, ropes, word(kGrid));
        other.place_mm = snap(other.place_mm, nearest - own.place_mm,
                              (std::min)(word(kFurthest) - own.place_mm, ropes), word(kGrid));
        surprises_ += given_ != kNoMove && given_ != own.move && !is_felt_;
        if (own.move != kNoMove) {
            const bool is_kept = number(own.move, kIsHeld) && own.free_tick <= then;
            last_move_ = own.move;
            chain_tick_ = (is_kept ? then + 1 : own.free_tick) + number(own.move, kChain);
            if (number(own.move, kFeintOf) != kNoMove) feint_tick_ = own.start_tick + number(own.move, kLock);
        }
        if (is_felt_) feint_tick_ = 0;
        if (is_felt_ && own.move == kNoMove) chain_tick_ = 0;

        // With no pose then, it recalls the one that it has just left, or the feint that it just gave.
        int key = pose(own.move, next - own.start_tick, own.free_tick - next, own.is_down);
        const bool has_left = key == 0 && own.free_tick <= then;
        if (has_left) key = pose(own_.move, then - own_.start_tick, 0, false);
        else if (key == 0 && (own.move != own_.move || own.start_tick == then)) key = own.move + 1;
        own_key_ = (key & 0x7FF) | beats(feint_tick_ - next, 15) << 11 |
                   int{own.free_tick == next} << 22 | int{has_left} << 23;
        const int chain = (std::min)(chain_tick_ - next, number(last_move_, kChain));
        if (chain > 0) own_key_ |= number(last_move_, kGroup) << 15 | beats(chain, 3) << 20;

        // It sees the opponent a beat late, but feels a contact at once.
        if (seen.move != kNoMove && number(seen.move, kFeintOf) != kNoMove &&
            then - word(kBeat) - seen.start_tick < number(seen.move, kReveal)) {
            seen.move = number(seen.move, kFeintOf);
            seen.free_tick = seen.start_tick + number(seen.move, kTotal);
        }
        other_key_ = is_felt_ ? kFelt | beats(other.free_tick - next, 63) << 11
                              : pose(seen.move, then - seen.start_tick, seen.free_tick - then, seen.is_down);
        places_ = (own.place_mm + ropes) / 10 | ((is_felt_ ? other : seen).place_mm + ropes) / 10 << 10;
        own_ = own, other_ = other, is_felt_ = false, given_ = kNoMove;
    }
    int choose(bool is_free) {
        dice_ ^= dice_ << 13, dice_ ^= dice_ >> 17, dice_ ^= dice_ << 5;
        const int pairs = kHeaderWords + (word(kOwnMoves) + word(kOtherMoves)) * kMoveWords;
        for (int low = 0, high = word(kPairs); low < high;) {
            const int middle = (low + high) / 2, pair = pairs + 3 * middle;
            const int order = word(pair) != own_key_ ? word(pair) - own_key_ : word(pair + 1) - other_key_;
            if (order == 0) {
                int at = word(pair + 2);
                while (word(at) >> 19 && word(word(kPlaces) + (word(at) >> 19)) != places_) ++at;
                for (at = word(at) & 0x7FFFF; word(at) >> 8 < static_cast<int>(dice_ >> 16);) ++at;
                const int move = (word(at) & 0xFF) - 1;  // A busy fighter can only feint.
                return is_free || (move != kNoMove && number(move, kFeintOf) != kNoMove) ? move : kNoMove;
            }
            if (order < 0) low = middle + 1;
            else high = middle;
        }
        surprises_ += is_free;
        return is_free ? word(kGuard) : kNoMove;
    }
};

}  // namespace feintlab
