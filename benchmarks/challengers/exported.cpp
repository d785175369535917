// The exported controller, for Python to call. A row has npc_trace.csv's first 11 columns.
#include "feintlab_controller.hpp"

namespace {
feintlab::Policy policy;
std::vector<feintlab::Controller> npcs;

feintlab::Fighter fighter(const std::int64_t* cells) {
    return {int(cells[0]), int(cells[1]), cells[2] != 0, int(cells[3])};
}
}  // namespace

extern "C" bool load(const char* bytes, int size, int bouts) {
    if (!policy.load(bytes, size).empty()) return false;
    npcs.assign(bouts, feintlab::Controller(policy, 1));
    return true;
}

// The rows take turns among the bouts.
extern "C" void decide(const std::int64_t* row, int rows, std::int64_t* inputs) {
    for (int at = 0, bout = 0; at < rows; ++at, row += 11) {
        if (row[0]) npcs[bout] = feintlab::Controller(policy, std::uint32_t(row[0]));
        inputs[at] = npcs[bout].decide(int(row[1]), fighter(row + 2), fighter(row + 6), row[10] != 0);
        if (++bout == int(npcs.size())) bout = 0;
    }
}

extern "C" int surprises() { return npcs[0].surprises(); }
