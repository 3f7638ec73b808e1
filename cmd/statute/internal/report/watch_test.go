package report

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

// logOf turns lines such as "a 30 check" into a log: the replica, the second, and what it says about widgets.
func logOf(short string) string {
	var log strings.Builder
	for line := range strings.SplitSeq(short, ", ") {
		var replica, says string
		var second int64
		_, _ = fmt.Sscan(line, &replica, &second, &says)
		at := func(offset int64) string { return time.Unix(1e9+second+offset, 0).UTC().Format(time.RFC3339) }
		check := `"msg":"self-check","inForce":true,"until":"` + at(45) + `"`
		fields := map[string]string{
			"enrolled": `"msg":"enrolled","excludedNamespaces":["lab-*"]`,
			"released": `"msg":"released"`,
			"check":    check,
			"stale":    check + `,"stale":["widgets"]`,
			"failed":   `"msg":"self-check","inForce":false`,
			"stopped":  `"msg":"stopped"`,
			"dropped":  `"msg":"dropped","count":1,"since":"` + at(-10) + `"`,
			"call":     `"msg":"admission"`,
			"saved":    `"msg":"admission","findings":[{"check":"a/b","action":"log","exception":"old"}]`,
		}[says]
		fmt.Fprintf(&log, `{"ts":%q,"config":"c","replica":%q,"resource":"widgets","policy":"p",%s}`+"\n", at(0), strings.TrimPrefix(replica, "old"), fields)
	}
	return log.String()
}

func TestOnlyTimeThatAReplicaVouchesForIsWatched(t *testing.T) {
	second := func(n int64) time.Time { return time.Unix(1e9+n, 0) }
	for name, test := range map[string]struct {
		log    string
		filter Filter
		want   string
	}{
		"up to the last line":                       {log: "a 0 check, a 0 enrolled, a 30 check, a 40 call", want: "clean 40"},
		"never reached":                             {log: "a 0 failed, a 0 enrolled, a 900 call", want: "unwatched 0"},
		"never registered":                          {log: "a 0 check, a 5 stale, a 5 enrolled, a 900 call", want: "unwatched 0"},
		"a failed check ends it":                    {log: "a 0 check, a 0 enrolled, a 10 failed, a 100 check, a 110 call", want: "clean 20"},
		"so does a stop":                            {log: "a 0 check, a 0 enrolled, a 10 stopped, b 900 check", want: "clean 10"},
		"and a release":                             {log: "a 0 check, a 0 enrolled, a 10 released, a 30 check", want: "clean 10"},
		"a killed replica is overdue":               {log: "a 0 check, a 0 enrolled, b 900 check", want: "clean 45"},
		"two count once, and one may leave":         {log: "a 0 check, a 0 enrolled, b 10 check, b 10 enrolled, a 20 stopped, b 30 call", want: "clean 30"},
		"one does not vouch for the other's policy": {log: "a 0 failed, a 0 enrolled, b 0 check, b 30 call", want: "unwatched 0"},
		"dropped lines are a hole":                  {log: "a 0 check, a 0 enrolled, a 30 dropped", want: "clean 20"},
		"an earlier release vouches for 65 minutes": {log: "old 0 enrolled, old 9000 call", want: "clean 3900"},
		"but not past a newer one":                  {log: "old 0 enrolled, a 60 failed, a 9000 call", want: "clean 60"},
		"and again after a rollback":                {log: "a 0 failed, a 10 stopped, old 20 enrolled, old 50 call", want: "clean 30"},
		"only an exception saved it":                {log: "a 0 check, a 0 enrolled, a 10 saved", want: "excepted 10"},
		"a period":                                  {log: "a 0 check, a 0 enrolled, a 40 call", filter: Filter{Since: second(10), Until: second(15)}, want: "clean 5"},
		"one in which it was down":                  {log: "a 0 check, a 0 enrolled, a 5 failed, a 40 call", filter: Filter{Since: second(10)}, want: "unwatched 0"},
		"a namespace that is left out":              {log: "a 0 check, a 0 enrolled, a 40 call", filter: Filter{Namespace: "lab-1"}},
		"another policy":                            {log: "a 0 check, a 0 enrolled, a 40 call", filter: Filter{Policy: "q"}},
	} {
		reader := NewSummariser(test.filter, nil)
		if err := reader.Read(strings.NewReader(logOf(test.log))); err != nil {
			t.Fatal(err)
		}
		got := ""
		for _, w := range reader.Summary().Watches {
			got += fmt.Sprint(w.Coverage, " ", w.Seconds)
		}
		if got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}
