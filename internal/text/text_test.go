package text

import (
	"strings"
	"testing"
)

func TestOtherPeoplesTextStaysText(t *testing.T) {
	for _, test := range []struct{ got, want string }{
		{Show("a\n\x1b[0m"), `"a\n\x1b[0m"`},
		{Show(map[string]any{"secret": 1}), "an object"},
		{Plain("a.io/b"), "a.io/b"},
		{Plain("a b"), `"a b"`},
		{Cut(strings.Repeat("é", 200)), strings.Repeat("é", 127) + "…"},
		{Shell("it's $(id)"), `'it'\''s $(id)'`},
		{Shell("Immutable"), "Immu''table"},
		{Defuse("IMMUTABLE"), "IMMU-TABLE"},
		{Nearest("ENFOCE", []string{"Audit", "Enforce"}), "Enforce"},
		{LowerASCII("İK"), "İk"},
	} {
		if test.got != test.want {
			t.Errorf("got %s, want %s", test.got, test.want)
		}
	}
}
