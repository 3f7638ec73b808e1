package scan

import (
	"cmp"
	"io"
	"strconv"
	"strings"

	"github.com/statute-dev/statute/internal/terminal"
)

// WriteTable writes one line for each row.
func WriteTable(w io.Writer, rows []*Row) error {
	table := [][]string{{"RESOURCE", "POLICY", "MODE", "OBJECTS", "FINDINGS", "ACTIVE RULES", "INACTIVE", "UNUSED IDENTITY KEYS"}}
	for _, row := range rows {
		policy, objects, rules := cmp.Or(row.Policy, "(not enrolled)"), strconv.Itoa(row.Objects), row.Rules
		if row.Child {
			policy += " (child)"
		}
		if row.Unreadable {
			objects = "unreadable"
		}
		if row.Policy == "" {
			rules = nil
		}
		var inactive []string
		for _, i := range row.Inactive {
			inactive = append(inactive, i.Rule+" ("+strings.TrimSpace(i.Version+" "+i.Reason)+")")
		}
		table = append(table, []string{
			row.Resource, policy, string(row.Mode), objects, strconv.Itoa(row.Findings),
			strings.Join(rules, ","), strings.Join(inactive, ", "), strings.Join(row.UnusedKeys, ","),
		})
	}
	return terminal.Table(w, table)
}
