package report

import "testing"

func TestACallCountsOnce(t *testing.T) {
	at := func(second, object, identity uint32) call {
		return call{second: second, object: object, identity: identity}
	}
	for name, test := range map[string]struct {
		logged, audited []call
		want            int
	}{
		"in two dumps of one log":              {[]call{at(100, 1, 1), at(100, 1, 1)}, nil, 1},
		"but two calls in one second are two":  {[]call{at(100, 1, 1), at(100, 1, 2)}, nil, 2},
		"in both logs, whose clocks differ":    {[]call{at(100, 1, 1)}, []call{at(103, 1, 7)}, 1},
		"but not for another object":           {[]call{at(100, 1, 1)}, []call{at(100, 3, 7)}, 2},
		"nor at another time":                  {[]call{at(100, 1, 1)}, []call{at(200, 1, 7)}, 2},
		"a logged call pairs with one event":   {[]call{at(100, 1, 1)}, []call{at(100, 1, 7), at(101, 1, 8)}, 2},
		"an event without a name goes by time": {[]call{at(100, 1, 1), at(100, 3, 2)}, []call{at(100, 0, 7), at(100, 1, 8)}, 2},
	} {
		var s series
		for _, c := range test.logged {
			s.logged.add(c)
		}
		for _, c := range test.audited {
			s.audited.add(c)
		}
		got := 0
		s.each(func(call) { got++ })
		if got != test.want {
			t.Errorf("%s: got %d, want %d", name, got, test.want)
		}
	}
}
