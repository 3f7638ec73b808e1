package graph

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestRoutesFollowChangesAndNothingLeaks(t *testing.T) {
	a, b, c := Key{Name: "a"}, Key{Name: "b"}, Key{Name: "c"}
	var g Graph
	expect := func(when string, want ...Key) {
		t.Helper()
		if diff := cmp.Diff(want, g.Route([]Key{a}, c)); diff != "" {
			t.Errorf("%s: %s", when, diff)
		}
	}
	g.Set(Node{Key: a, Needs: []Key{b, a}})
	g.Set(Node{Key: b, Needs: []Key{c, a}})
	expect("to an object that does not exist", a, b, c)
	g.Delete(b)
	expect("after a deletion")
	g.Set(Node{Key: a, Needs: []Key{c}})
	expect("after a change", a, c)
	g.Delete(a)
	if len(g.ids) != 0 {
		t.Errorf("an empty graph holds %v", g.ids)
	}
}
