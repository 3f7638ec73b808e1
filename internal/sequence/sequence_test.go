package sequence

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestThereIsEitherAnOrderOrACycle(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		needs := make(Needs, 1+random.IntN(8))
		for range random.IntN(10) {
			i := random.IntN(len(needs))
			needs[i] = append(needs[i], random.IntN(len(needs)))
		}
		order, cycles := needs.Order(), needs.Cycles()
		if (len(order) == len(needs)) != (cycles == nil) {
			t.Fatalf("%v has the order %v and the cycles %v", needs, order, cycles)
		}
		for at, item := range order {
			if slices.ContainsFunc(needs[item], func(need int) bool { return !slices.Contains(order[:at], need) }) {
				t.Fatalf("%v: %d comes too early in %v", needs, item, order)
			}
		}
		for _, cycle := range cycles {
			for i, item := range cycle {
				if !slices.Contains(needs[item], cycle[(i+1)%len(cycle)]) {
					t.Fatalf("%v: %v is no cycle", needs, cycle)
				}
			}
		}
	}
}

func TestALongChainOverflowsNothing(t *testing.T) {
	needs := make(Needs, 1_000_000)
	for i := range needs {
		needs[i] = []int{(i + 1) % len(needs)}
	}
	if cycles := needs.Cycles(); len(cycles) != 1 || len(cycles[0]) != len(needs) {
		t.Errorf("got %d cycles", len(cycles))
	}
}
