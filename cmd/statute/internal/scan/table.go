package scan

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/statute-dev/statute/cmd/statute/internal/terminal"
	"github.com/statute-dev/statute/policies/childidentity"
	"github.com/statute-dev/statute/policies/conditions"
	"github.com/statute-dev/statute/policies/dependson"
	"github.com/statute-dev/statute/policies/observedgeneration"
	"github.com/statute-dev/statute/policies/reconcilerequest"
	"github.com/statute-dev/statute/policies/spectrigger"
	"github.com/statute-dev/statute/policies/statuschurn"
	"github.com/statute-dev/statute/retrofit"
)

// column shows one rule's mode. Its heading is short, so that all fit on a line.
type column struct{ heading, rule string }

func columnsFor(rows []*Row) []column {
	return slices.DeleteFunc([]column{
		{"REQUEST", reconcilerequest.Name},
		{"TRIGGER", spectrigger.Name},
		{"IDENTITY", childidentity.Name},
		{"GENERATION", observedgeneration.Name},
		{"RETROFIT", retrofit.Name},
		{"CONDS", conditions.Name},
		{"CHURN", statuschurn.Name},
		{"DEPENDS", dependson.Name},
	}, func(c column) bool {
		return !slices.ContainsFunc(rows, func(row *Row) bool { return c.cell(row) != "" })
	})
}

func (c column) cell(row *Row) string {
	if c.rule == retrofit.Name {
		return string(row.Retrofit)
	}
	return string(row.Modes[c.rule])
}

func (row *Row) cells(columns []column) []string {
	active := "unknown"
	if row.Active != nil {
		active = map[bool]string{true: "yes", false: "no"}[*row.Active]
	}
	cells := []string{row.Resource, row.Policy, active}
	for _, c := range columns {
		cells = append(cells, c.cell(row))
	}
	return cells
}

// WriteTable writes one line for each row, the enrolled ones first, and then what does not fit in one.
func WriteTable(w io.Writer, rows []*Row) error {
	columns, table := columnsFor(rows), [][]string{{"RESOURCE", "POLICY", "ACTIVE"}}
	for _, c := range columns {
		table[0] = append(table[0], c.heading)
	}
	var notes notes
	for _, enrolled := range []bool{true, false} {
		for _, row := range rows {
			if (row.Policy != "") == enrolled {
				table = append(table, row.cells(columns))
				notes.addRow(row)
			}
		}
	}
	if err := terminal.Fitted(w, table); err != nil {
		return err
	}
	var out strings.Builder
	for _, text := range notes.order {
		out.WriteString("\n" + terminal.Wrap(text+":", "") + terminal.Wrap("  "+strings.Join(notes.resources[text], " "), "  "))
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// SumUp is one line about the CRDs that are neither enrolled nor retrofitted.
func SumUp(others []*Row) string {
	findings := 0
	for _, row := range others {
		findings += row.Findings
	}
	return fmt.Sprintf("CRDs that are not enrolled: %d, with %d findings under the default rules. --all lists them.", len(others), findings)
}

// notes says each thing once, with the resources for which it holds.
type notes struct {
	order     []string
	resources map[string][]string
}

func (n *notes) addRow(row *Row) {
	if row.WithoutGeneration > 0 {
		n.add(row, "Some objects lag behind their generation and do not show since when; --threshold 0 lists them")
	}
	if row.Policy == "" {
		return
	}
	if len(row.Included) > 0 {
		n.add(row, "Evaluated only in the namespaces "+strings.Join(row.Included, ", "))
	}
	if row.Selector != "" {
		n.add(row, "Evaluated only in the namespaces with "+row.Selector)
	}
	if len(row.Excluded) > 0 {
		n.add(row, "Not evaluated in the namespaces "+strings.Join(row.Excluded, ", "))
	}
	for _, i := range row.Inactive {
		n.add(row, "Inactive rule "+i.Rule+" ("+strings.TrimSpace(i.Version+" "+i.Reason)+")")
	}
	if len(row.UnusedKeys) > 0 {
		n.add(row, "Unused identity keys "+strings.Join(row.UnusedKeys, ", "))
	}
}

func (n *notes) add(row *Row, text string) {
	if n.resources == nil {
		n.resources = map[string][]string{}
	}
	if n.resources[text] == nil {
		n.order = append(n.order, text)
	}
	if !slices.Contains(n.resources[text], row.Resource) {
		n.resources[text] = append(n.resources[text], row.Resource)
	}
}
