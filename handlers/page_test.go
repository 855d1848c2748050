package handlers_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
	"github.com/google/go-cmp/cmp"

	"karl/answer"
	"karl/graph"
	"karl/handlers"
	"karl/query"
)

type page struct {
	*goquery.Document
	t       *testing.T
	service service
	status  int
}

func (s service) open(t *testing.T, target string) page {
	t.Helper()
	return s.read(t, s.do(get(target)))
}

func (s service) read(t *testing.T, reply *httptest.ResponseRecorder) page {
	t.Helper()
	document, err := goquery.NewDocumentFromReader(reply.Body)
	if err != nil {
		t.Fatal(err)
	}
	return page{document, t, s, reply.Code}
}

func (s service) ask(t *testing.T, question string) page {
	t.Helper()
	return s.open(t, "/?q="+url.QueryEscape(question))
}

// want checks the texts of all that a selector finds.
func (p page) want(selector string, texts ...string) page {
	p.t.Helper()
	var got []string
	for _, s := range p.Find(selector).EachIter() {
		got = append(got, strings.Join(strings.Fields(s.Text()), " "))
	}
	if diff := cmp.Diff(texts, got); diff != "" {
		p.t.Errorf("%s: %s", selector, diff)
	}
	return p
}

func (p page) follow(selector string) page {
	p.t.Helper()
	href, ok := p.Find(selector).Attr("href")
	if !ok {
		p.t.Fatalf("no link at %s", selector)
	}
	return p.service.open(p.t, href)
}

func TestHome(t *testing.T) {
	plainService(t).open(t, "/?q=+").want("#answer").want("#sample").want("#credit").
		follow("#examples a").want(".headline", "Ottawa")

	sample := newService(t, handlers.Site{Graph: "Sample graph", Sample: true}, newBackend()).open(t, "/")
	sample.want(".graph-name", "Sample graph").want("#sample code", "karl serve --endpoint https://dbpedia.org/sparql")
	if sample.Find("#credit a").Length() == 0 {
		t.Error("the sample has no credit")
	}
}

func TestAnswers(t *testing.T) {
	s := plainService(t)
	s.ask(t, capital).want(".headline", "Ottawa").want("#confidence", "93% confident").want(".asked mark", "Canada").
		want(".words", "the capital of Canada").want("#evidence li", "Canada capital Ottawa").
		want("#card dt", "population total", "area total", "founding date", "is the capital of", "is the birth place of").
		want("#card dd", "934,243", "2,790.3 km²", "1 January 1855", "Canada", "Margaret Atwood · Dan Aykroyd and more")
	s.ask(t, yesNo).want(".headline", "Yes").want(".asked mark", "Ottawa", "Canada").want("#evidence li", "Canada capital Ottawa")
	s.ask(t, runtime).want(".headline", "1 h 57 min 7,020 s").want(".names li", "Alien is Alien (film)")
	s.ask(t, borders).want(".headline", "3").want(".items li", "Andorra", "France", "Portugal")
	s.ask(t, born).want("#answer h2", "The graph gives 2 different values").want(".items li", "750 BC", "1 March 800 BC")
}

func TestWhy(t *testing.T) {
	p := plainService(t).ask(t, tangled).
		want(".relation", "is a", "population total", "either: country", "either: country", "not: capital").
		want(".node", "?x", "City", "?n", "France", "Spain", "?y").
		want(".steps li", "?n ≥ 100,000", "sort by ?n, highest first", "keep 1").
		want("#evidence li", "Barcelona is a City", "Barcelona population total 1,620,943", "Barcelona country Spain")
	if a, _ := ask(t.Context(), answer.Request{Question: tangled}); p.Find("#sparql").Text() != a.Query.String() {
		t.Errorf("the page shows %s", p.Find("#sparql").Text())
	}
}

func TestPath(t *testing.T) {
	plainService(t).ask(t, walked).want(".drawing").want(".items li", "Christopher Nolan person", "Jason Reitman").
		want(".start", "Ellen Page").want(".attended .shade-3", "starred", "directed").want(".attended .shade-1", "films").
		want(".scores li", "starring reversed 0.97", "award 0.08", "director 0.91", "writer 0.20").
		want(".reached", "Juno 0.97 Inception 0.97 and 12 more", "Christopher Nolan 0.88 Jason Reitman 0.88")
}

func TestPaging(t *testing.T) {
	s := plainService(t)
	s.ask(t, cities).want(".pages span", "1–50 of 120").want("[rel=prev]").
		want(".note", "This list is not complete: the graph has more.").
		follow("[rel=next]").want(".items li:first-child", "City 51").
		follow("[rel=next]").want(".pages span", "101–120 of 120").want("[rel=next]").
		follow("[rel=prev]").want(".items li:last-child", "City 100")
	for number, want := range map[string]string{"-1": "1–50", "x": "1–50", "9223372036854775807": "101–120"} {
		s.open(t, "/?q="+url.QueryEscape(cities)+"&page="+number).want(".pages span", want+" of 120")
	}
}

func TestChoices(t *testing.T) {
	s := plainService(t)
	s.ask(t, paris).want(".headline", "2,229,621").follow(".names a.chip").want(".headline", "25,171").
		follow(".downloads a").want("body", "\uFEFFlabel,value,type,datatype,lang,unit 25171,25171,literal,"+query.XSD+"integer,,")
	s.ask(t, capital).follow(".readings a").want(".headline", "Toronto").follow(".readings a").want(".headline", "Ottawa")
}

func TestNoAnswer(t *testing.T) {
	s := plainService(t)
	s.ask(t, absent).want(".reason", answer.NoFact.Explain()).want("#card h2 a", "Ottawa").want(".downloads").want("#failure")
	if href, _ := s.ask(t, unsure).want(".headline").Find("#answer a").Attr("href"); !strings.HasSuffix(href, "&reading=area") {
		t.Errorf("the best guess is at %q", href)
	}
}

func TestFailures(t *testing.T) {
	s := plainService(t)
	for question, status := range map[string]int{outage: 503, costly: 422, slow: 504, broken: 500} {
		p := s.ask(t, question).want("#answer")
		if p.status != status || p.Find("#failure").Length() != 1 || strings.Contains(p.Text(), internal) ||
			p.Find("#question").AttrOr("value", "") != question {
			t.Errorf("%s: got %d %s", question, p.status, p.Text())
		}
	}
	s.read(t, s.do(post("/", formType, "q=x"))).want("#failure h2", "Method Not Allowed")
}

func TestAnswerOutlivesItsExtras(t *testing.T) {
	backend := newBackend()
	backend.Run = func(context.Context, *query.Query) (*graph.Result, error) { return nil, graph.ErrUnavailable }
	backend.Facts = func(context.Context, query.Term) ([]answer.Fact, error) { return nil, graph.ErrUnavailable }
	s := newService(t, handlers.Site{}, backend)
	s.ask(t, borders).want(".headline", "3").want(".note", "Could not fetch the items behind the count.")
	s.ask(t, tangled).want(".headline", "Barcelona").
		want(".note", "Could not fetch the entity's facts.", "Could not fetch the supporting facts.")
	wantProblem(t, s.do(get("/answer.csv?q="+url.QueryEscape(borders))), 503, "graph_unavailable")
}

func TestMarkupStaysText(t *testing.T) {
	p := newService(t, handlers.Site{Graph: markup}, newBackend()).ask(t, hostile).
		want("script:not([src]), [onerror], main img").want(".items li:first-child, .note, .words, .graph-name", markup, markup, markup, markup).
		want(".asked mark", "<script>alert(1)</script>")
	for _, link := range p.Find("a").EachIter() {
		if href := link.AttrOr("href", ""); !strings.HasPrefix(href, "/") && !strings.HasPrefix(href, "http") {
			t.Errorf("a link leads to %q", href)
		}
	}
}

func TestEveryLinkWorksUnderAPrefix(t *testing.T) {
	s := newService(t, handlers.Site{Prefix: "qa/karl/"}, newBackend())
	for _, question := range []string{"", capital, paris, cities, unsure} {
		for _, element := range s.open(t, "/qa/karl/?q="+url.QueryEscape(question)).Find("*").EachIter() {
			for _, attribute := range []string{"href", "src", "action", "data-suggest"} {
				target, ok := element.Attr(attribute)
				if ok && !strings.HasPrefix(target, query.DBR) && !strings.HasPrefix(target, query.DBO) && s.do(get(target)).Code != http.StatusOK {
					t.Errorf("%s is broken", target)
				}
			}
		}
	}
	if servers := decode[object](t, s.do(get("/qa/karl/openapi.json")).Body.String())["servers"]; !cmp.Equal(servers, any([]any{object{"url": "/qa/karl"}})) {
		t.Errorf("servers = %v", servers)
	}
}
