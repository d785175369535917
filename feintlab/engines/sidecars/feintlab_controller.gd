class_name FeintlabController
## feintlab's reactive NPC.
##
## Call `load_policy` once, `begin` for each bout, and `decide` on every tick, 60 a second.
## A move is an index into that fighter's `moves` in npc.json. Tell the controller the truth as it
## is now: it delays what it sees of the opponent, and takes a feint for its attack until the reveal.
## It reads the fight midway between beats, so a report may be a tick or two early or late.

# The policy's words: a header, both fighters' moves, the pairs of poses, and what those point to.
enum { BEAT = 4, GUARD, GRID, ROPES, NEAREST, FURTHEST, DOWN, OWN, OTHER, PAIRS, PLACES, HEADER }
enum { IS_HELD, FEINT_OF, REVEAL, TOTAL, LOCK, GROUP, CHAIN, POSES }

const NO_MOVE = -1
const MOVE_WORDS = 41
const FELT = 126


class Fighter:
	var move := -1  ## What it is doing; NO_MOVE when idle, or reeling from a hit.
	var free_tick := 0  ## When it can act again; any tick up to the present, if it can now.
	var is_down := false
	var place_mm := 0  ## From the ring's middle towards its own ropes. A step counts once over.


class Reading:
	extends Fighter
	var start_tick := 0


## The loaded policy. Hand it to other controllers to share it.
var words := []
## Counts states that the solved fight never has, inputs of its own that the game did not take,
## and the opponent's moves that began between beats. More than a few in a round mean that the
## game's rules differ from those in npc.json.
var surprises := 0

var _dice := 1
var _last_read := -3
var _own := Reading.new()  # after the beat with that number
var _other := Reading.new()
var _given := -1
var _is_felt := false
var _own_key := 0  # These three are its view on the next beat.
var _other_key := 0
var _places := 0
var _feint_tick := 0  # These three bar its next move.
var _chain_tick := 0
var _last_move := 0


## Takes the bytes of npc_policy.bytes. Returns what is wrong with them, or "".
func load_policy(bytes) -> String:
	var stream := StreamPeerBuffer.new()
	stream.data_array = bytes
	var read := []
	var sum := 0
	for _index in range(bytes.size() >> 2):
		read.append(stream.get_32())
		sum += read[-1]
	if read.size() < HEADER or read[0] != 0x43504E46:
		return "not a feintlab policy"
	if read[1] != 3:
		return "use the controller that was written with this policy"
	if 4 * read[2] != bytes.size() or (sum & 0x7FFFFFFF) != 0:
		return "the policy is damaged"
	words = read
	return ""


## Starts a bout. A seed and a bout give the same inputs.
func begin(bout_seed: int) -> void:
	_dice = _larger(bout_seed & 0xFFFFFFFF, 1)
	_last_read = -3
	_own = Reading.new()
	_other = Reading.new()
	_given = NO_MOVE
	_is_felt = false
	_feint_tick = 0
	_chain_tick = 0
	surprises = 0


## Moves start on these ticks, the player's too: one who starts between them beats the NPC.
## A held guard drops on a beat that does not give it again.
func is_beat(tick: int) -> bool:
	return tick % words[BEAT] == 0


## The move to start on `tick`, or NO_MOVE. Ticks rise from 0 or more, and may skip a break.
## `contact` is whether a blow of either fighter has hit, or been stopped, since the last call.
func decide(tick: int, own: Fighter, opponent: Fighter, contact: bool) -> int:
	var beat: int = words[BEAT]
	var newest: int = (tick + beat - beat / 2) / beat - 1
	_is_felt = _is_felt or contact
	for number in range(_larger(_last_read, newest - 2) + 1, newest + 1):
		_read(number * beat, own, opponent)
	_last_read = newest
	if is_beat(tick + 1) and opponent.move >= 0 and opponent.move + words[OWN] != _other.move:
		surprises += 1
	if not is_beat(tick):
		return NO_MOVE
	_given = _choose(_own.free_tick <= tick)
	return _given


## The first line of npc_trace.csv on which this gives another input, or 0 for none.
func first_wrong_line(trace: String) -> int:
	var lines = trace.strip_edges().split("\n")
	var pair := [Fighter.new(), Fighter.new()]
	for line in range(1, lines.size()):
		var cells := []
		for cell in lines[line].split(","):
			cells.append(int(cell))
		if cells.size() < 12:
			return line + 1
		if cells[0] != 0:
			begin(cells[0])
		for side in range(2):
			pair[side].move = cells[2 + 4 * side]
			pair[side].free_tick = cells[3 + 4 * side]
			pair[side].is_down = cells[4 + 4 * side] != 0
			pair[side].place_mm = cells[5 + 4 * side]
		if decide(cells[1], pair[0], pair[1], cells[10] != 0) != cells[11]:
			return line + 1
	return 2 if lines.size() < 2 else 0


func _number(move: int, field: int) -> int:
	return words[HEADER + move * MOVE_WORDS + field]


func _beats(ticks: int, most: int) -> int:
	return 0 if ticks <= 0 else _smaller((ticks - 1) / words[BEAT] + 1, most)


# The nearest value that the solved fight has.
func _snap(value: int, least: int, most: int, grid: int) -> int:
	var past := _smaller(_larger(value, least), most) - least
	return least + (past + (grid - 1) / 2) / grid * grid


func _pose(move: int, age_ticks: int, busy_ticks: int, is_down: bool) -> int:
	var busy := _beats(busy_ticks, 63)
	if move == NO_MOVE:
		return busy << 11 | (words[DOWN] if is_down and busy > 0 else 0)
	return busy << 11 | _number(move, POSES + 2 * _beats(age_ticks, 16) + int(busy > 0))


# A fighter after the beat on tick `then`. A feint that takes over an attack keeps its start.
# The fighter's moves are the `count` from `first`.
func _follow(last: Reading, told: Fighter, then: int, first: int, count: int) -> Reading:
	var now := Reading.new()
	now.move = first + told.move if told.move >= 0 and told.move < count else NO_MOVE
	now.start_tick = then
	now.free_tick = _snap(told.free_tick, 0, then + 66 * words[BEAT], words[BEAT])
	now.is_down = told.is_down
	if now.move == NO_MOVE or last.move == NO_MOVE:
		return now
	var was_busy: bool = last.free_tick > then
	if now.move == last.move:
		if was_busy or now.free_tick <= then or _number(now.move, IS_HELD) != 0:
			now.start_tick = last.start_tick
	elif was_busy and _number(now.move, FEINT_OF) == last.move:
		now.start_tick = last.start_tick
	return now


# Takes in the beat on tick `then`, and works out the view that it will have on the next.
func _read(then: int, told: Fighter, opponent: Fighter) -> void:
	var next: int = then + words[BEAT]
	var ropes: int = words[ROPES]
	var own := _follow(_own, told, then, 0, words[OWN])
	var other := _follow(_other, opponent, then, words[OWN], words[OTHER])
	own.place_mm = _snap(told.place_mm, words[NEAREST] - ropes, ropes, words[GRID])
	var most_mm := _smaller(words[FURTHEST] - own.place_mm, ropes)
	other.place_mm = _snap(opponent.place_mm, words[NEAREST] - own.place_mm, most_mm, words[GRID])
	surprises += int(_given != NO_MOVE and _given != own.move and not _is_felt)
	if own.move != NO_MOVE:
		var is_kept: bool = _number(own.move, IS_HELD) != 0 and own.free_tick <= then
		_last_move = own.move
		_chain_tick = (then + 1 if is_kept else own.free_tick) + _number(own.move, CHAIN)
		if _number(own.move, FEINT_OF) != NO_MOVE:
			_feint_tick = own.start_tick + _number(own.move, LOCK)
	if _is_felt:
		_feint_tick = 0
		if own.move == NO_MOVE:
			_chain_tick = 0

	# With no pose then, it recalls the one that it has just left, or the feint that it just gave.
	var key := _pose(own.move, next - own.start_tick, own.free_tick - next, own.is_down)
	var has_left: bool = key == 0 and own.free_tick <= then
	if has_left:
		key = _pose(_own.move, then - _own.start_tick, 0, false)
	elif key == 0 and (own.move != _own.move or own.start_tick == then):
		key = own.move + 1
	_own_key = (key & 0x7FF) | _beats(_feint_tick - next, 15) << 11
	_own_key |= int(own.free_tick == next) << 22 | int(has_left) << 23
	var chain := _smaller(_chain_tick - next, _number(_last_move, CHAIN))
	if chain > 0:
		_own_key |= _number(_last_move, GROUP) << 15 | _beats(chain, 3) << 20

	# It sees the opponent a beat late, but feels a contact at once.
	var seen: Reading = _other
	if seen.move != NO_MOVE and _number(seen.move, FEINT_OF) != NO_MOVE:
		if then - words[BEAT] - seen.start_tick < _number(seen.move, REVEAL):
			seen.move = _number(seen.move, FEINT_OF)
			seen.free_tick = seen.start_tick + _number(seen.move, TOTAL)
	_other_key = _pose(seen.move, then - seen.start_tick, seen.free_tick - then, seen.is_down)
	if _is_felt:
		seen = other
		_other_key = FELT | _beats(other.free_tick - next, 63) << 11
	_places = (own.place_mm + ropes) / 10 | (seen.place_mm + ropes) / 10 << 10
	_own = own
	_other = other
	_is_felt = false
	_given = NO_MOVE


func _choose(is_free: bool) -> int:
	_dice ^= (_dice << 13) & 0xFFFFFFFF
	_dice ^= _dice >> 17
	_dice ^= (_dice << 5) & 0xFFFFFFFF
	var low := 0
	var high: int = words[PAIRS]
	while low < high:
		var middle := (low + high) >> 1
		var pair: int = HEADER + (words[OWN] + words[OTHER]) * MOVE_WORDS + 3 * middle
		var order: int = words[pair] - _own_key
		if order == 0:
			order = words[pair + 1] - _other_key
		if order == 0:
			var at: int = words[pair + 2]
			while (words[at] >> 19) != 0 and words[words[PLACES] + (words[at] >> 19)] != _places:
				at += 1
			at = words[at] & 0x7FFFF
			while (words[at] >> 8) < (_dice >> 16):
				at += 1
			var move: int = (words[at] & 0xFF) - 1  # A busy fighter can only feint.
			var is_feint: bool = move != NO_MOVE and _number(move, FEINT_OF) != NO_MOVE
			return move if is_free or is_feint else NO_MOVE
		if order < 0:
			low = middle + 1
		else:
			high = middle
	surprises += int(is_free)
	return words[GUARD] if is_free else NO_MOVE


func _smaller(a: int, b: int) -> int:
	return a if a < b else b


func _larger(a: int, b: int) -> int:
	return a if a > b else b
