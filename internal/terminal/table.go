package terminal

import (
	"cmp"
	"io"
	"strings"
	"text/tabwriter"
)

// Table writes aligned rows. An empty cell shows as a dash.
func Table(w io.Writer, rows [][]string) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = Line(cmp.Or(cell, "-"))
		}
		if _, err := io.WriteString(table, strings.Join(cells, "\t")+"\n"); err != nil {
			return err
		}
	}
	return table.Flush()
}
