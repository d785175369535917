// feintlab's reactive NPC, for Unity or any other C#. It uses nothing of an engine's.
//
//     var policy = new Feintlab.Policy(bytes);          // of npc_policy.bytes; one for all NPCs
//     var npc = new Feintlab.Controller(policy, seed);  // a new one for each bout
//     int move = npc.Decide(tick, self, opponent, contact);  // on every tick, 60 a second
//
// A move is an index into that fighter's `moves` in npc.json. Tell the controller the truth as it
// is now: it delays what it sees of the opponent, and takes a feint for its attack until the
// reveal. It reads the fight midway between beats, so a report may be a tick or two early or late.
// It uses whole numbers only, and Decide allocates nothing.
using System;
using System.Globalization;

namespace Feintlab
{
    // Start from Fighter.Idle, since 0 is a move.
    public struct Fighter
    {
        public const int NoMove = -1;
        public int Move;       // what it is doing; NoMove when idle, or reeling from a hit
        public int FreeTick;   // when it can act again; any tick up to the present, if it can now
        public bool IsDown;
        public int PlaceMm;    // from the ring's middle towards its own ropes. A step counts once over.

        public static Fighter Idle(int placeMm) => new Fighter { Move = NoMove, PlaceMm = placeMm };
    }

    public sealed class Policy
    {
        internal readonly int[] Words;

        public Policy(byte[] bytes)
        {
            Words = new int[bytes.Length / 4];
            Buffer.BlockCopy(bytes, 0, Words, 0, 4 * Words.Length);
            long sum = 0;
            foreach (int word in Words) sum += word;
            if (Words.Length < 15 || Words[0] != 0x43504E46) throw new FormatException("not a feintlab policy");
            if (Words[1] != 3) throw new FormatException("use the controller that was written with this policy");
            if (4L * Words[2] != bytes.Length || (sum & int.MaxValue) != 0) throw new FormatException("the policy is damaged");
        }
    }

    public sealed class Controller
    {
        // The policy's words: a header, both fighters' moves, the pairs of poses, and what those point to.
        const int Beat = 4, Guard = 5, Grid = 6, Ropes = 7, Nearest = 8, Furthest = 9, Down = 10;
        const int OwnMoves = 11, OtherMoves = 12, Pairs = 13, Places = 14, HeaderWords = 15;
        const int IsHeld = 0, FeintOf = 1, Reveal = 2, Total = 3, Lock = 4, Group = 5, Chain = 6, Poses = 7;
        const int MoveWords = 41, Felt = 126, NoMove = Fighter.NoMove;
        struct Reading { public int Move, StartTick, FreeTick, PlaceMm; public bool IsDown; }

        readonly int[] words;
        uint dice;
        Reading lastOwn, lastOther;          // after the beat numbered `lastRead`
        int lastRead = -3, given = NoMove;
        int ownKey, otherKey, places;        // its view on the next beat
        int feintTick, chainTick, lastMove;  // what bars its next move
        bool isFelt;

        // A seed and a bout give the same inputs.
        public Controller(Policy policy, uint seed)
        {
            words = policy.Words;
            dice = Math.Max(seed, 1);
            lastOwn.Move = lastOther.Move = NoMove;
        }

        // Counts states that the solved fight never has, inputs of its own that the game did not take,
        // and the opponent's moves that began between beats. More than a few in a round mean that the
        // game's rules differ from those in npc.json.
        public int Surprises { get; private set; }

        // Moves start on these ticks, the player's too: one who starts between them beats the NPC.
        // A held guard drops on a beat that does not give it again.
        public bool IsBeat(int tick) => tick % words[Beat] == 0;

        // To save it, or roll back.
        public Controller Copy() => (Controller)MemberwiseClone();

        // The move to start on `tick`, or NoMove. Ticks rise from 0 or more, and may skip a break.
        // `contact` is whether a blow of either fighter has hit, or been stopped, since the last call.
        public int Decide(int tick, Fighter self, Fighter opponent, bool contact)
        {
            int beat = words[Beat], newest = (tick + beat - beat / 2) / beat - 1;
            bool isKnown = opponent.Move >= 0 && opponent.Move < words[OtherMoves];
            opponent.Move = isKnown ? opponent.Move + words[OwnMoves] : NoMove;
            if (self.Move < 0 || self.Move >= words[OwnMoves]) self.Move = NoMove;
            isFelt |= contact;
            for (lastRead = Math.Max(lastRead, newest - 2); lastRead < newest;) Read(++lastRead * beat, self, opponent);
            if (IsBeat(tick + 1) && opponent.Move != NoMove && opponent.Move != lastOther.Move) Surprises++;
            return IsBeat(tick) ? given = Choose(lastOwn.FreeTick <= tick) : NoMove;
        }

        // The first line of npc_trace.csv on which a controller gives another input, or 0 for none.
        public static int FirstWrongLine(Policy policy, string trace)
        {
            string[] lines = trace.Trim().Split('\n');
            var npc = new Controller(policy, 1);
            for (int line = 1; line < lines.Length; line++)
            {
                string[] cells = lines[line].Split(',');
                if (cells.Length < 12) return line + 1;
                Func<int, int> cell = at => int.Parse(cells[at], CultureInfo.InvariantCulture);
                Func<int, Fighter> fighter = at => new Fighter {
                    Move = cell(at), FreeTick = cell(at + 1), IsDown = cell(at + 2) != 0, PlaceMm = cell(at + 3) };
                if (cells[0] != "0") npc = new Controller(policy, uint.Parse(cells[0], CultureInfo.InvariantCulture));
                if (npc.Decide(cell(1), fighter(2), fighter(6), cell(10) != 0) != cell(11)) return line + 1;
            }
            return lines.Length < 2 ? 2 : 0;
        }

        int Number(int move, int field) => words[HeaderWords + move * MoveWords + field];

        int Beats(int ticks, int most) => ticks <= 0 ? 0 : Math.Min((ticks - 1) / words[Beat] + 1, most);

        // The nearest value that the solved fight has.
        static int Snap(int value, int least, int most, int grid)
        {
            int past = Math.Min(Math.Max(value, least), most) - least;
            return least + (past + (grid - 1) / 2) / grid * grid;
        }

        int Pose(int move, int ageTicks, int busyTicks, bool isDown)
        {
            int busy = Beats(busyTicks, 63);
            if (move == NoMove) return busy << 11 | (isDown && busy > 0 ? words[Down] : 0);
            return busy << 11 | Number(move, Poses + 2 * Beats(ageTicks, 16) + Math.Min(busy, 1));
        }

        // A fighter after the beat on tick `then`. A feint that takes over an attack keeps its start.
        Reading Follow(Reading last, Fighter told, int then)
        {
            var now = new Reading { Move = told.Move, StartTick = then, IsDown = told.IsDown };
            now.FreeTick = Snap(told.FreeTick, 0, then + 66 * words[Beat], words[Beat]);
            if (now.Move == NoMove || last.Move == NoMove) return now;
            bool isSame = now.Move == last.Move, wasBusy = last.FreeTick > then;
            if (isSame ? wasBusy || now.FreeTick <= then || Number(now.Move, IsHeld) != 0
                       : wasBusy && Number(now.Move, FeintOf) == last.Move)
                now.StartTick = last.StartTick;
            return now;
        }

        // Take in the beat on tick `then`, and work out the view that it will have on the next.
        void Read(int then, Fighter self, Fighter opponent)
        {
            int next = then + words[Beat], ropes = words[Ropes], nearest = words[Nearest];
            Reading own = Follow(lastOwn, self, then), other = Follow(lastOther, opponent, then), seen = lastOther;
            own.PlaceMm = Snap(self.PlaceMm, nearest - ropes, ropes, words[Grid]);
            other.PlaceMm = Snap(opponent.PlaceMm, nearest - own.PlaceMm, Math.Min(words[Furthest] - own.PlaceMm, ropes), words[Grid]);
            if (given != NoMove && given != own.Move && !isFelt) Surprises++;
            if (own.Move != NoMove)
            {
                bool isKept = Number(own.Move, IsHeld) != 0 && own.FreeTick <= then;
                lastMove = own.Move;
                chainTick = (isKept ? then + 1 : own.FreeTick) + Number(own.Move, Chain);
                if (Number(own.Move, FeintOf) != NoMove) feintTick = own.StartTick + Number(own.Move, Lock);
            }
            if (isFelt) feintTick = 0;
            if (isFelt && own.Move == NoMove) chainTick = 0;

            // With no pose then, it recalls the one that it has just left, or the feint that it just gave.
            int key = Pose(own.Move, next - own.StartTick, own.FreeTick - next, own.IsDown);
            bool hasLeft = key == 0 && own.FreeTick <= then;
            if (hasLeft) key = Pose(lastOwn.Move, then - lastOwn.StartTick, 0, false);
            else if (key == 0 && (own.Move != lastOwn.Move || own.StartTick == then)) key = own.Move + 1;
            ownKey = (key & 0x7FF) | Beats(feintTick - next, 15) << 11;
            ownKey += (own.FreeTick == next ? 1 << 22 : 0) + (hasLeft ? 1 << 23 : 0);
            int chain = Math.Min(chainTick - next, Number(lastMove, Chain));
            if (chain > 0) ownKey |= Number(lastMove, Group) << 15 | Beats(chain, 3) << 20;

            // It sees the opponent a beat late, but feels a contact at once.
            if (seen.Move != NoMove && Number(seen.Move, FeintOf) != NoMove &&
                then - words[Beat] - seen.StartTick < Number(seen.Move, Reveal))
            {
                seen.Move = Number(seen.Move, FeintOf);
                seen.FreeTick = seen.StartTick + Number(seen.Move, Total);
            }
            otherKey = isFelt ? Felt | Beats(other.FreeTick - next, 63) << 11
                              : Pose(seen.Move, then - seen.StartTick, seen.FreeTick - then, seen.IsDown);
            places = (own.PlaceMm + ropes) / 10 | ((isFelt ? other : seen).PlaceMm + ropes) / 10 << 10;
            lastOwn = own; lastOther = other; isFelt = false; given = NoMove;
        }

        int Choose(bool isFree)
        {
            dice ^= dice << 13; dice ^= dice >> 17; dice ^= dice << 5;
            int pairs = HeaderWords + (words[OwnMoves] + words[OtherMoves]) * MoveWords;
            for (int low = 0, high = words[Pairs]; low < high;)
            {
                int middle = (low + high) / 2, pair = pairs + 3 * middle;
                int order = words[pair] != ownKey ? words[pair] - ownKey : words[pair + 1] - otherKey;
                if (order == 0)
                {
                    int at = words[pair + 2];
                    while (words[at] >> 19 != 0 && words[words[Places] + (words[at] >> 19)] != places) at++;
                    for (at = words[at] & 0x7FFFF; words[at] >> 8 < dice >> 16;) at++;
                    int move = (words[at] & 0xFF) - 1;  // A busy fighter can only feint.
                    return isFree || (move != NoMove && Number(move, FeintOf) != NoMove) ? move : NoMove;
                }
                if (order < 0) low = middle + 1;
                else high = middle;
            }
            if (isFree) Surprises++;
            return isFree ? words[Guard] : NoMove;
        }
    }
}
