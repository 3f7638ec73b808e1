package main

import (
	"cmp"
	"slices"

	"github.com/spf13/cobra"

	"github.com/statute-dev/statute/cmd/statute/internal/input"
	"github.com/statute-dev/statute/cmd/statute/internal/replay"
	"github.com/statute-dev/statute/internal/config"
	"github.com/statute-dev/statute/policies"
	"github.com/statute-dev/statute/webhook/pipeline"
)

func replayCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "replay --crds PATH FILE...",
		Short:   "Try a config on recorded AdmissionReviews",
		Args:    needPaths,
		Example: "  kubectl get crds -o yaml > crds.yaml\n  statute replay --config next.yaml --crds crds.yaml traffic.jsonl.gz",
	}
	flag, format := newConfigFlag(cmd), outputFlag(cmd)
	paths := cmd.Flags().StringArray("crds", nil, "file or folder of the cluster's CRDs; repeatable")
	cobra.CheckErr(cmd.MarkFlagRequired("crds"))
	phase := choiceFlag(cmd, "phase", "", "phase to evaluate in", string(policies.Validating), string(policies.Mutating))
	excluded := cmd.Flags().StringSlice("exclude-namespaces", []string{"kube-system"}, "namespaces that are never evaluated")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		parsed, err := flag.read()
		if err != nil {
			return err
		}
		crds, err := input.CRDs(parsed, *paths, cmd.InOrStdin())
		if err != nil {
			return err
		}
		snapshot := pipeline.New(parsed, crds, *excluded)
		for _, text := range snapshot.Notices {
			notice(cmd, "%s", text)
		}
		if !slices.ContainsFunc(snapshot.Enrolments, func(e policies.Enrolment) bool { return !e.Child }) {
			notice(cmd, "No CRD is enrolled, so no custom resource is evaluated. Give --config, or CRDs with the label %s.", config.ModeLabel)
		}
		verdicts, err := replay.Run(replay.Options{
			Snapshot: snapshot, Phase: policies.Phase(*phase), JSON: *format == "json", Stdin: cmd.InOrStdin(), Out: cmd.OutOrStdout(),
		}, args)
		if *format == "text" && len(verdicts) > 0 {
			notice(cmd, "%d denied, %d warned, %d edited, %d audited, %d exempt, %d allowed", verdicts[policies.Denied], verdicts[policies.Warned],
				verdicts[policies.Edited], verdicts[policies.Audited], verdicts[policies.Exempt], verdicts[policies.Allowed])
		}
		return cmp.Or(err, findings(verdicts[policies.Denied] > 0))
	}
	return cmd
}
