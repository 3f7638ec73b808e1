package repair

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-logr/logr/funcr"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/testutil"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	authorization "k8s.io/client-go/kubernetes/typed/authorization/v1"

	"github.com/statute-dev/statute/internal/apitest"
	"github.com/statute-dev/statute/internal/ruletest"
	"github.com/statute-dev/statute/retrofit"
)

const missed, mutated = "status: {og: 0, conditions: [{Ready+, og: 3}]}", "status: {og: 3, conditions: [{Ready+, og: 3}]}"

// bench is a watch whose API server gives one answer to each patch, and refuses it if that is empty.
type bench struct {
	*watched
	t       *testing.T
	patches atomic.Int64
	log     strings.Builder
}

func newBench(t *testing.T, answer string) *bench {
	server, b := apitest.Start(t), &bench{t: t}
	server.Mux.HandleFunc("PATCH /", func(w http.ResponseWriter, _ *http.Request) {
		b.patches.Add(1)
		w.Header().Set("Content-Type", "application/json")
		if answer == "" {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		_ = json.NewEncoder(w).Encode(ruletest.Object(t, answer))
	})
	server.Mux.HandleFunc("POST /", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = fmt.Fprint(w, `{"status": {"allowed": true}}`)
	})
	r := &Repairer{
		Objects: server.Objects,
		Rights:  Rights{authorization.New(server.REST.RESTClient()).RESTClient()},
		Log:     funcr.New(func(_, line string) { b.log.WriteString(line + "\n") }, funcr.Options{}),
		Metrics: Metrics{Unstamped: gauge(), RepairForbidden: gauge(), Repairs: prometheus.NewCounterVec(prometheus.CounterOpts{Name: "c"}, []string{"resource"})},
	}
	mender, _ := NewMender(ruletest.Case{Schema: ruletest.ConditionsOnly, Retrofitted: true}.Resource(t).Retrofit(), retrofit.WasRetrofitted)
	b.watched = r.newWatch(mender)
	b.noteList(nil)
	return b
}

func (b *bench) store(name, fields string) {
	o := &unstructured.Unstructured{Object: ruletest.Object(b.t, fields)}
	o.SetName(name)
	o.SetResourceVersion("1")
	b.set(o)
}

func TestAMissedStampIsRepairedOnceItHasRested(t *testing.T) {
	for name, test := range map[string]struct {
		stored, answer string
		after          time.Duration
		want           string
	}{
		"one that was stamped":        {mutated, mutated, Rest, "0 patches, 0 repaired, 0 failing"},
		"one that was just written":   {missed, mutated, 0, "0 patches, 0 repaired, 0 failing"},
		"one that has rested":         {missed, mutated, Rest, "1 patches, 1 repaired, 0 failing"},
		"the webhook is out of reach": {missed, missed, Rest, "1 patches, 0 repaired, 1 failing"},
	} {
		b := newBench(t, test.answer)
		b.store("cart", test.stored)
		b.repairDue(t.Context(), time.Now().Add(test.after))
		repairs := testutil.ToFloat64(b.Metrics.Repairs.WithLabelValues(b.name()))
		got := fmt.Sprintf("%d patches, %v repaired, %v failing", b.patches.Load(), repairs, testutil.ToFloat64(b.Metrics.Unstamped))
		if got != test.want {
			t.Errorf("%s: got %s, want %s", name, got, test.want)
		}
	}
}

func TestOnlyAChangeThatMattersPutsARepairOff(t *testing.T) {
	for next, wantDue := range map[string]int{
		"status: {og: 0, conditions: [{Ready+, og: 3, lastHeartbeatTime: now}]}": 1,
		"status: {og: 0, conditions: [{Ready-, og: 3}]}":                         0,
	} {
		b := newBench(t, mutated)
		b.store("cart", missed)
		rested := b.dueAt(time.Now().Add(time.Hour))[0].due
		b.store("cart", next)
		if got := len(b.dueAt(rested)); got != wantDue {
			t.Errorf("after %s, %d objects are due", next, got)
		}
	}
}

func TestRefusedPatchesAreLoggedOnceAndBackOff(t *testing.T) {
	const objects, seconds = 50, 60
	b := newBench(t, "")
	for i := range objects {
		b.store(fmt.Sprint("denied-", i), missed)
	}
	for second := range seconds {
		b.repairDue(t.Context(), time.Now().Add(Rest+time.Duration(second)*time.Second))
	}
	if retries := b.patches.Load() - objects; retries < 3 || retries > 7 {
		t.Errorf("%d retries in a minute", retries)
	}
	if log := b.log.String(); strings.Count(log, "\n") != 1 || !strings.Contains(log, "cannot repair") {
		t.Errorf("the log is:\n%s", log)
	}
	if testutil.CollectAndCount(b.Metrics.RepairForbidden) > 0 {
		t.Error("a policy's refusal is taken for a lack of rights")
	}
}

func gauge() *prometheus.GaugeVec {
	return prometheus.NewGaugeVec(prometheus.GaugeOpts{Name: "g"}, []string{"resource"})
}
