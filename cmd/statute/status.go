package main

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"github.com/statute-dev/statute/cmd/statute/internal/input"
	"github.com/statute-dev/statute/cmd/statute/internal/kind"
	"github.com/statute-dev/statute/cmd/statute/internal/overview"
)

func statusCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "status (TYPE[/NAME]... | -f PATH)",
		Short: "For objects: say whether each is ready now, and why not",
		Long: "Say whether objects are ready for their current generation, beside what kstatus, and so helm --wait,\n" +
			"concludes. It does not wait, and exits 1 unless each is ready or paused. Statute need not be installed.",
		Example: "  statute status certificates,helmreleases -n shop\n  statute status kafkausers -A\n" +
			"  kubectl get backup nightly -o yaml | statute status --local -f - --config dialects.yaml",
	}
	objects, flag, format := newSelection(cmd).withFiles(cmd), newConfigFlag(cmd), outputFlag(cmd)
	objects.takesType = true
	local := cmd.Flags().Bool("local", false, "read the objects in the files, with no cluster")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		config, err := flag.read()
		if err != nil {
			return err
		}
		table := &overview.Table{To: cmd.OutOrStdout(), JSON: *format == "json"}
		switch {
		case *local && objects.files == nil:
			return errors.New("--local needs -f")
		case *local:
			manifests := &input.Manifests{Stdin: cmd.InOrStdin()}
			table.AddFiles(config, manifests, objects.files)
			err = readProblems(cmd, manifests, table.Objects, "Kubernetes object")
		default:
			var kinds *kind.Finder
			if kinds, err = flag.finder(objects.kubectl); err == nil {
				err = objects.each(cmd.Context(), cmd, kinds, args, table.Add)
			}
		}
		return cmp.Or(table.Flush(), err, findings(table.Held > 0))
	}
	return cmd
}
