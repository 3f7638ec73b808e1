package review

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/statute-dev/statute/internal/ruletest/writes"
	"github.com/statute-dev/statute/policies"
	"github.com/statute-dev/statute/webhook/pipeline"
)

func TestACallThatCannotBeJudgedIsAnHTTPErrorAndNoDenial(t *testing.T) {
	const valid = `{"request":{"uid":"1","operation":"CREATE","object":{}}}`
	for name, test := range map[string]struct {
		body     string
		evaluate Handler
		want     Failure
		status   int
	}{
		"not JSON":                  {body: "<html>", want: Malformed, status: 400},
		"no request":                {body: "{}", want: Malformed, status: 400},
		"an object that is a list":  {body: `{"request":{"uid":"1","object":[]}}`, want: Malformed, status: 400},
		"an update without the old": {body: `{"request":{"uid":"1","operation":"UPDATE","object":{}}}`, want: Malformed, status: 400},
		"endless nesting":           {body: `{"request":{"object":` + strings.Repeat(`{"a":`, 100_000), want: Malformed, status: 400},
		"one byte too many":         {body: valid + strings.Repeat(" ", MaxBytes-len(valid)+1), want: TooLarge, status: 413},
		"the largest review":        {body: valid + strings.Repeat(" ", MaxBytes-len(valid)), evaluate: func(Request) (admission.Response, error) { return admission.Allowed(""), nil }, status: 200},
		"a server that is starting": {body: valid, evaluate: func(Request) (admission.Response, error) { return admission.Response{}, NotReady }, want: NotReady, status: 503},
		"a panic":                   {body: valid, evaluate: func(Request) (admission.Response, error) { panic("a bug") }, want: Panic, status: 500},
	} {
		t.Run(name, func(t *testing.T) {
			var got Failure
			response := httptest.NewRecorder()
			Endpoint{
				Handler:  test.evaluate,
				Budget:   NewBudget(),
				Answered: func(time.Duration) {},
				Failed:   func(failure Failure, _ string) { got = failure },
			}.ServeHTTP(response, httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/", strings.NewReader(test.body)))
			if got != test.want || response.Code != test.status || strings.Contains(response.Body.String(), `"allowed":false`) {
				t.Errorf("got %q, %d, %s", got, response.Code, response.Body)
			}
		})
	}
}

func encode(t testing.TB, value any) []byte {
	t.Helper()
	data, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func FuzzReview(f *testing.F) {
	var snapshots []*pipeline.Snapshot
	for seed := range uint8(32) {
		scenario, err := writes.New(uint64(seed))
		if err != nil {
			f.Fatal(err)
		}
		snapshots = append(snapshots, scenario.Snapshot)
		for range 4 {
			f.Add(seed, writes.Review(scenario.Next()))
		}
	}
	f.Fuzz(func(t *testing.T, which uint8, body []byte) {
		request, err := Decode(body)
		if err != nil {
			return
		}
		for _, phase := range []policies.Phase{policies.Mutating, policies.Validating} {
			response, err := Respond(snapshots[int(which)%len(snapshots)].Decide(phase, request.Request))
			if err != nil {
				t.Fatal(err)
			}
			if !response.Allowed && (phase == policies.Mutating || response.Result.Code != http.StatusForbidden ||
				strings.Contains(strings.ToLower(response.Result.Message), "immutable")) {
				t.Fatalf("a denial that breaks a promise: %+v", response.Result)
			}
			if strings.Contains(strings.Join(response.Warnings, ""), "\n") {
				t.Fatalf("the API server would drop one of %q", response.Warnings)
			}
			if response.Patch == nil {
				continue
			}
			patch, err := jsonpatch.DecodePatch(response.Patch)
			if err == nil {
				_, err = patch.Apply(encode(t, request.Object))
			}
			if err != nil {
				t.Fatalf("the patch %s does not apply: %v", response.Patch, err)
			}
		}
	})
}
