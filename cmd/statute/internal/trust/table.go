package trust

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/statute-dev/statute/cmd/statute/internal/terminal"
	"github.com/statute-dev/statute/internal/text"
)

const legend = `CREATE, UPDATE and FAILURE: helm --wait and Flux wait for a new object, wait for a changed one, and
see a failure. KUBECTL: kubectl wait waits for a changed one.
`

// advice is what some CRDs have in common. command lacks their names.
type advice struct{ message, command string }

// WriteTable writes a row for each version, and then each piece of advice once.
func WriteTable(w io.Writer, all []Line) error {
	rows := [][]string{{"CRD", "VERSION", "CREATE", "UPDATE", "FAILURE", "KUBECTL", "REMEDY"}}
	counts := map[string]int{}
	unknown := 0
	var order []advice
	names := map[advice][]string{}
	for _, t := range all {
		rows = append(rows, row(t))
		isUnknown := t.Remedy == remedyNone && t.KstatusOnFailure == nil && !t.Static
		if isUnknown {
			unknown++
		} else {
			counts[t.Remedy]++
		}
		a := advice{t.Message, strings.TrimSuffix(t.Command, text.Shell(t.Name))}
		if t.Remedy == remedyNone && !isUnknown || slices.Contains(names[a], text.Shell(t.Name)) {
			continue
		}
		if names[a] == nil {
			order = append(order, a)
		}
		names[a] = append(names[a], text.Shell(t.Name))
	}
	var out strings.Builder
	_ = terminal.Table(&out, rows)
	out.WriteString("\n" + legend)
	for _, a := range order {
		out.WriteString("\n" + terminal.Wrap(strings.Join(names[a], ", ")+": "+a.message, "  "))
		if a.command != "" {
			out.WriteString("  $ " + terminal.Line(a.command+strings.Join(names[a], " ")) + "\n")
		}
	}
	_, err := fmt.Fprintf(w, "%s\nNeed nothing: %d. Need the retrofit: %d. Need their author: %d. Need a dialect: %d.\n",
		out.String(), counts[remedyNone], counts[remedyRetrofit], counts[remedyController], unknown)
	return err
}

func row(t Line) []string {
	if t.Static {
		return []string{t.Name, t.Version, "", "", "", "", "none (static)"}
	}
	word := map[bool]string{true: "yes", false: "no"}
	onFailure := "unknown"
	if t.KstatusOnFailure != nil {
		onFailure = word[*t.KstatusOnFailure]
	}
	return []string{t.Name, t.Version, word[t.KstatusOnCreate], word[t.KstatusOnUpdate], onFailure, word[t.KubectlWait], t.Remedy}
}
