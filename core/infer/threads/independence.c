#include "core/infer/threads/independence.h"

// No product of two words overflows one of these.
__extension__ typedef __int128 Distance;

// Addresses wrap around, so sums are exact only while they are far from doing so.
static const Distance farthest = (Distance)1 << 56;

typedef struct {
    int64_t stride, low, high;
} Digit;

typedef struct {
    int64_t base, step;
    Digit digits[];
} Numbers;

typedef struct {
    Distance low, high;
} Interval;

static Distance magnitude(Distance x) { return x < 0 ? -x : x; }

static Distance common_divisor(Distance a, Distance b) { return b ? common_divisor(b, a % b) : a; }

static bool is_near(Interval interval) {
    return magnitude(interval.low) < farthest && magnitude(interval.high) < farthest;
}

static Interval plus(Interval interval, Digit digit) {
    Distance from = (Distance)digit.stride * digit.low, to = (Distance)digit.stride * digit.high;
    return (Interval){interval.low + (from < to ? from : to),
                      interval.high + (from < to ? to : from)};
}

typedef struct {
    Interval whole;        // in all rounds
    Interval slab;         // in round 0, with each digit that is coarser than a step at its low
    Distance step, period; // the period divides each of those digits' strides, or is 0
} Reach;

static bool find_reach(Reach *reach, Footprint footprint, const int64_t *all, int64_t rounds) {
    const Numbers *numbers = (const Numbers *)(all + footprint.first_number);
    Interval start = {numbers->base, numbers->base};
    *reach = (Reach){plus(start, (Digit){numbers->step, 0, rounds - 1}), start, numbers->step, 0};
    for (size_t i = 0; i < footprint.digits; i++) {
        Digit digit = numbers->digits[i];
        if (digit.high < digit.low || !is_near(reach->whole)) return false;
        reach->whole = plus(reach->whole, digit);
        if (magnitude(digit.stride) > magnitude(reach->step)) {
            reach->period = common_divisor(magnitude(digit.stride), reach->period);
            digit.high = digit.low;
        }
        reach->slab = plus(reach->slab, digit);
    }
    return is_near(reach->whole);
}

// Two rounds meet only if the steps between them make up a distance between the slabs, give or take
// some periods.
static bool may_meet(Reach left, Reach right, int64_t rounds) {
    if (left.whole.high < right.whole.low || right.whole.high < left.whole.low) return false;
    if (left.step != right.step) return true;
    Interval distance = {right.slab.low - left.slab.high, right.slab.high - left.slab.low};
    Distance period = common_divisor(left.period, right.period), step = magnitude(left.step);
    Distance whole_periods = period ? (distance.low + distance.high) / 2 / period * period : 0;
    Distance below = magnitude(distance.low - whole_periods),
             above = magnitude(distance.high - whole_periods);
    Distance most = below > above ? below : above;
    return most >= step || (period && step * (rounds - 1) + most >= period);
}

bool rounds_are_independent(Footprints footprints, const int64_t *numbers, int64_t rounds) {
    Reach reaches[footprints.count + 1];
    EACH (later, footprints) {
        if (!find_reach(&reaches[later_index], later, numbers, rounds)) return false;
        for (size_t i = 0; i <= later_index; i++) {
            Footprint earlier = footprints.items[i];
            if (earlier.element == later.element && (earlier.is_store || later.is_store) &&
                may_meet(reaches[i], reaches[later_index], rounds))
                return false;
        }
    }
    return true;
}
