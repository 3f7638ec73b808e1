package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	"k8s.io/cli-runtime/pkg/resource"

	"github.com/statute-dev/statute/internal/reconcile"
	"github.com/statute-dev/statute/internal/terminal"
	"github.com/statute-dev/statute/policies"
)

type reconcileOptions struct {
	reconcile.Requester
	kubectl                  *genericclioptions.ConfigFlags
	selector                 string
	everywhere, force, reset bool
}

func reconcileCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "reconcile (TYPE/NAME... | TYPE -l SELECTOR)", Short: "Request a reconcile and wait for it",
		Long: "Request a reconcile, wait until the controller has handled it, and then until the object is ready.\n" +
			"Without --config, the presets and the default rules say which annotation to set.",
		Example:           "  statute reconcile helmrelease/web -n shop --with-dependencies\n  statute reconcile gitrepositories -l team=a --no-wait",
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	o := &reconcileOptions{kubectl: kubectlFlags(cmd)}
	readConfig, output, flags := configFlag(cmd), outputFlag(cmd), cmd.Flags()
	timeout := flags.Duration("timeout", 5*time.Minute, "how long to wait in all, or 0 for ever")
	flags.StringVarP(&o.selector, "selector", "l", "", "label selector")
	flags.BoolVarP(&o.everywhere, "all-namespaces", "A", false, "select in all namespaces")
	flags.BoolVar(&o.NoWait, "no-wait", false, "only make the request")
	flags.BoolVar(&o.WithDependencies, "with-dependencies", false, "reconcile what the objects depend on first")
	flags.BoolVar(&o.force, "force", false, "set the force companion too, on the named objects")
	flags.BoolVar(&o.reset, "reset", false, "set the reset companion too, on the named objects")
	cmd.MarkFlagsMutuallyExclusive("no-wait", "with-dependencies")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 || len(args) == 1 && o.selector == "" && !strings.Contains(args[0], "/") {
			return errors.New("name the objects as TYPE/NAME, or as TYPE with -l")
		}
		if !flags.Changed("config") {
			readConfig = reconcile.AllPresets
		}
		config, err := readConfig()
		if err != nil {
			return err
		}
		if o.Client, err = connect(cmd, o.kubectl); err != nil {
			return err
		}
		ctx := cmd.Context()
		if *timeout != 0 {
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeoutCause(ctx, *timeout, fmt.Errorf("timed out after %s", *timeout))
			defer cancel()
		}
		targets, err := o.targets(ctx, cmd, config, args)
		if err != nil {
			return err
		}
		o.Notify = func(e reconcile.Event) {
			if *output == "json" {
				_ = terminal.JSON(cmd.OutOrStdout()).Encode(e)
			} else if e.State != reconcile.Failed || len(targets) > 1 || o.WithDependencies {
				_, _ = fmt.Fprintln(cmd.OutOrStdout(), terminal.Line(strings.TrimSuffix(fmt.Sprintf("%s: %s: %s", e.Subject(), e.State, e.Message), ": ")))
			}
		}
		if err := o.Run(ctx, targets); err != nil {
			return failure{err}
		}
		return nil
	}
	return cmd
}

func (o *reconcileOptions) targets(ctx context.Context, cmd *cobra.Command, config *policies.Config, args []string) ([]reconcile.Target, error) {
	namespace, _, err := o.kubectl.ToRawKubeConfigLoader().Namespace()
	if err != nil {
		return nil, err
	}
	infos, err := resource.NewBuilder(o.kubectl).Unstructured().NamespaceParam(namespace).DefaultNamespace().AllNamespaces(o.everywhere).
		LabelSelectorParam(o.selector).RequestChunksOf(500).ResourceTypeOrNameArgs(false, args...).Flatten().Do().Infos()
	if err != nil {
		return nil, err
	}
	if len(infos) == 0 {
		return nil, fmt.Errorf("no object matches %q", o.selector)
	}
	templates := map[schema.GroupVersionResource]reconcile.Target{}
	var targets []reconcile.Target
	for _, info := range infos {
		t, known := templates[info.Mapping.Resource]
		if !known {
			if t, err = o.template(ctx, cmd, config, info.Mapping.Resource); err != nil {
				return nil, err
			}
			templates[info.Mapping.Resource] = t
		}
		t.Object = info.Object.(*unstructured.Unstructured)
		targets = append(targets, t)
	}
	return targets, nil
}

// template returns what the targets of one resource share.
func (o *reconcileOptions) template(ctx context.Context, cmd *cobra.Command, config *policies.Config, gvr schema.GroupVersionResource) (t reconcile.Target, err error) {
	if t.Kind, err = reconcile.KindOf(ctx, o.Client, config, gvr); err != nil {
		return t, err
	}
	for word, wanted := range map[string]bool{"force": o.force, "reset": o.reset} {
		if key, err := t.Kind.Companion(word); wanted && err != nil {
			return t, err
		} else if wanted {
			t.Companions = append(t.Companions, key)
		}
	}
	if o.NoWait {
		return t, nil
	}
	if t.Kind.Unchecked {
		notice(cmd, "You may not read the CRD %s, so its acknowledgement field is assumed to exist.", gvr.GroupResource())
	}
	return t, t.Kind.CanWait()
}
