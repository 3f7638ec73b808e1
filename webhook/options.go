// Package webhook is Statute's server, and what can be done without it:
// rendering its registration or built-in policies, and replaying its traffic.
package webhook

import (
	"errors"
	"fmt"
	"io"
	"net/url"
	"strings"
	"time"

	"github.com/go-logr/logr"
	"github.com/spf13/pflag"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/rest"

	"github.com/statute-dev/statute/internal/config"
	"github.com/statute-dev/statute/policies"
	"github.com/statute-dev/statute/webhook/registration"
)

// Registration says how the webhook is presented to the API server.
type Registration struct {
	// Name is the name of both webhook configurations.
	Name string
	// URL is a base URL for runs outside a cluster. Without it the Service is used.
	URL string
	// Service defaults to Name, and ServiceNamespace to the server's namespace.
	Service, ServiceNamespace string
	ServicePort               int32
	// FailOpen lets violations pass while the webhook is down.
	FailOpen bool
	// ExcludeNamespaces are never evaluated.
	ExcludeNamespaces []string
}

// BindFlags sets the defaults and binds the flags.
func (r *Registration) BindFlags(flags *pflag.FlagSet) {
	flags.StringVar(&r.Name, "registration-name", "statute", "name of the two webhook configurations")
	flags.StringVar(&r.URL, "webhook-url", "", "base URL to register instead of a Service, for runs outside a cluster")
	flags.StringVar(&r.Service, "service-name", "", "Service to register (default: the registration's name)")
	flags.StringVar(&r.ServiceNamespace, "service-namespace", "", "namespace of that Service (default: the current namespace)")
	flags.Int32Var(&r.ServicePort, "service-port", 443, "port of that Service")
	flags.BoolVar(&r.FailOpen, "fail-open", false, "register every webhook with failurePolicy Ignore")
	flags.StringSliceVar(&r.ExcludeNamespaces, "exclude-namespaces", []string{"kube-system"}, "namespaces that are never evaluated")
}

func (r Registration) validate() error {
	if problems := append(validation.IsDNS1123Subdomain(r.Name), validation.IsValidLabelValue(r.Name)...); len(problems) > 0 {
		return fmt.Errorf("--registration-name %q: %s", r.Name, problems[0])
	}
	if address, err := url.Parse(r.URL); r.URL != "" &&
		(err != nil || address.Scheme != "https" || address.Host == "" || address.User != nil || strings.ContainsAny(r.URL, "?#")) {
		return fmt.Errorf("--webhook-url %q: want https://HOST[:PORT][/PATH]", r.URL)
	}
	if r.URL == "" && (r.ServiceNamespace == "" || validation.IsValidPortNum(int(r.ServicePort)) != nil) {
		return errors.New("give --webhook-url, or --service-namespace and a --service-port from 1 to 65535")
	}
	for _, namespace := range r.ExcludeNamespaces {
		if validation.IsDNS1123Label(namespace) != nil {
			return fmt.Errorf("--exclude-namespaces: %q is not the name of a namespace", namespace)
		}
	}
	return nil
}

func (r Registration) builder(phase policies.Phase, caBundle []byte) registration.Builder {
	service := admissionv1.ServiceReference{Name: r.Service, Namespace: r.ServiceNamespace, Port: &r.ServicePort}
	if service.Name == "" {
		service.Name = r.Name
	}
	return registration.Builder{
		Phase: phase, FailOpen: r.FailOpen,
		Endpoint: registration.Endpoint{Name: r.Name, URL: r.URL, Service: service, CABundle: caBundle},
	}
}

// The values of Options.RegistrationMode.
const (
	managed  = "managed"
	static   = "static"
	disabled = "disabled"
)

// Options configures Run.
type Options struct {
	Config *config.Config
	// ConfigDigest is that of the config's text.
	ConfigDigest string
	REST         *rest.Config
	// Namespace holds the Lease, and is where the self-check makes its dry run.
	Namespace string
	// Decisions receives the decision log, for which no review waits, and Log everything else.
	Decisions io.Writer
	Log       logr.Logger

	Registration Registration
	// RegistrationMode is Managed, Static or Disabled.
	RegistrationMode string
	LeaderElect      bool

	CertDir string
	// ClientCAFile, if it is set, has the CA that a client's certificate must be from.
	ClientCAFile string
	// An address of "0" switches the health or the metrics listener off.
	WebhookAddress, HealthAddress, MetricsAddress string

	// ShutdownDelay is how long to keep serving after becoming unready.
	ShutdownDelay time.Duration
	// SelfCheckInterval of zero switches the self-check off.
	SelfCheckInterval time.Duration

	RecordFile     string
	RecordMaxBytes int64
}

// BindFlags sets the defaults and binds the flags.
func (o *Options) BindFlags(flags *pflag.FlagSet) {
	o.Registration.BindFlags(flags)
	flags.StringVar(&o.RegistrationMode, "registration-mode", "Managed", "Managed: fill in the webhooks; Static: only check them; Disabled: allow every write")
	flags.BoolVar(&o.LeaderElect, "leader-elect", false, "register only while holding a Lease; without it, this process registers")
	flags.StringVar(&o.CertDir, "cert-dir", "/etc/statute/tls", "folder with tls.crt, tls.key and ca.crt")
	flags.StringVar(&o.ClientCAFile, "client-ca-file", "", "accept only clients with a certificate from this CA")
	flags.StringVar(&o.WebhookAddress, "webhook-bind-address", ":10250", "address of the webhook")
	flags.StringVar(&o.HealthAddress, "health-probe-bind-address", ":8081", "address of /readyz and /healthz, or 0 for none")
	flags.StringVar(&o.MetricsAddress, "metrics-bind-address", ":8080", "address of /metrics, or 0 for none")
	flags.DurationVar(&o.ShutdownDelay, "shutdown-delay", 5*time.Second, "how long to keep serving after SIGTERM, while the Service drops this replica")
	flags.DurationVar(&o.SelfCheckInterval, "self-check-interval", 30*time.Second, "how often to call the webhook through the API server, or 0 for never")
	flags.StringVar(&o.RecordFile, "record", "", "append the validating phase's reviews to this file, except those of Secrets")
	flags.Int64Var(&o.RecordMaxBytes, "record-max-bytes", 100<<20, "size at which the recording stops")
}

func (o *Options) complete() error {
	if o.Registration.ServiceNamespace == "" {
		o.Registration.ServiceNamespace = o.Namespace
	}
	mode := strings.ToLower(o.RegistrationMode)
	if mode != managed && mode != static && mode != disabled {
		return fmt.Errorf("--registration-mode %q: want Managed, Static or Disabled", o.RegistrationMode)
	}
	o.RegistrationMode = mode
	return o.Registration.validate()
}
