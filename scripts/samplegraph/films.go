package main

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"karl/graph"
)

const (
	minVotes = 25_000 // keeps to the films that are well known enough to check
	lastYear = 2010   // a later one is in the wrong century
)

// film is a row of vega-datasets' movies.
type film struct {
	Title       any // a text, or a number such as 300
	Director    string
	Distributor string
	Genre       string  `json:"Major Genre"`
	Released    string  `json:"Release Date"`
	Minutes     int     `json:"Running Time min"`
	Budget      float64 `json:"Production Budget"`
	USGross     float64 `json:"US Gross"`
	Gross       float64 `json:"Worldwide Gross"`
	Votes       int     `json:"IMDB Votes"`
}

// distributors leaves out the names under which the source files other firms' films, such as MGM, Sony and Disney.
var distributors = map[string]string{
	"Warner Bros.": "Warner Bros.", "Universal": "Universal Pictures", "Paramount Pictures": "Paramount Pictures",
	"20th Century Fox": "20th Century Fox", "New Line": "New Line Cinema", "Miramax": "Miramax",
	"Dreamworks SKG": "DreamWorks Pictures", "Lionsgate": "Lionsgate", "Fox Searchlight": "Fox Searchlight Pictures",
	"Focus Features": "Focus Features", "Orion Pictures": "Orion Pictures", "United Artists": "United Artists",
}

var genres = map[string]string{
	"Action": "Action film", "Adventure": "Adventure film", "Black Comedy": "Black comedy", "Comedy": "Comedy film",
	"Documentary": "Documentary film", "Drama": "Drama film", "Horror": "Horror film", "Musical": "Musical film",
	"Romantic Comedy": "Romantic comedy", "Thriller/Suspense": "Thriller film", "Western": "Western film",
}

func (b *builder) addFilms(all []film) {
	var films []film
	namesakes := map[string]int{}
	for _, f := range all {
		if f.Director != "" && f.Votes >= minVotes {
			films = append(films, f)
			namesakes[fmt.Sprint(f.Title)]++
		}
	}
	for _, f := range films {
		title := b.fixes.name("title", fmt.Sprint(f.Title))
		switch {
		case title == "":
		case namesakes[title] > 1:
			b.addFilm(fmt.Sprintf("%s (%s film)", title, f.Released[len(f.Released)-4:]), f)
		case b.taken[graph.Fold(title)]:
			b.addFilm(title+" (film)", f)
		default:
			b.addFilm(title, f)
		}
	}
}

func (b *builder) addFilm(label string, f film) {
	subject := b.entity(label, "Film")
	b.alias(label, b.fixes.all("alias", label)...)
	for _, name := range b.fixes.all("directors", label, b.fixes.all("director", f.Director, f.Director)...) {
		b.add(subject, dbo+"director", b.entity(name, "Person"))
	}
	day, err := time.Parse("Jan 02 2006", f.Released)
	madeUp := day.YearDay() == 1 || day.AddDate(0, 0, 1).YearDay() == 1 // the source's way of saying "some day"
	if err == nil && !madeUp && day.Year() <= lastYear {
		for _, date := range b.fixes.all("released", label, day.Format(time.DateOnly)) {
			b.add(subject, dbo+"releaseDate", typed(date, "date"))
		}
	}
	if f.Minutes > 0 {
		for _, minutes := range b.fixes.all("minutes", label, strconv.Itoa(f.Minutes)) {
			b.add(subject, dbo+"runtime", double(60*must(strconv.ParseFloat(minutes, 64))))
		}
	}
	if f.Budget > 0 {
		b.add(subject, dbo+"budget", double(f.Budget))
	}
	if f.Gross > f.USGross { // else the source knows only the takings in one country
		b.add(subject, dbo+"gross", double(f.Gross))
	}
	if name := distributors[f.Distributor]; name != "" {
		b.add(subject, dbo+"distributor", b.entity(name, "Company"))
	}
	if name := genres[f.Genre]; name != "" {
		b.add(subject, dbo+"genre", b.entity(name, "Genre"))
		b.alias(name, strings.TrimSuffix(name, " film"))
	}
}
