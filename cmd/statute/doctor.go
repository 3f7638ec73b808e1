package main

import (
	"cmp"

	"github.com/spf13/cobra"
	"k8s.io/cli-runtime/pkg/genericclioptions"

	"github.com/statute-dev/statute/cmd/statute/internal/cluster"
	"github.com/statute-dev/statute/cmd/statute/internal/doctor"
)

func doctorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Say whether the installed Statute is at work",
		Long: "Say whether the installed Statute is at work. It sends a dry run through the API server,\n" +
			"lists no custom resources, and changes nothing.",
		Args:    cobra.NoArgs,
		Example: "  statute doctor\n  statute doctor --context production -o json",
	}
	flag, kubectl, format := newConfigFlag(cmd), kubectlFlags(cmd), outputFlag(cmd)
	name := cmd.Flags().String("registration-name", "", "name of the two webhook configurations (default: the installed one)")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		client, err := connect(cmd, kubectl)
		if err != nil {
			return err
		}
		d, err := newDoctor(client, kubectl, flag)
		if err != nil {
			return err
		}
		d.Name = *name
		result, err := d.Run(cmd.Context())
		if err != nil {
			return err
		}
		return cmp.Or(result.Write(cmd.OutOrStdout(), *format == "json"), findings(result.HasProblem()))
	}
	return cmd
}

func newDoctor(client *cluster.Client, kubectl *genericclioptions.ConfigFlags, flag *configFlag) (d doctor.Doctor, err error) {
	d.Client = client
	if d.Namespace, _, err = kubectl.ToRawKubeConfigLoader().Namespace(); err == nil && flag.path != "" {
		d.Given, err = flag.settings()
	}
	return d, err
}
