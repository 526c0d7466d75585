package score

import "strings"

func init() {
	Register(&Signal{
		Name: "words", Meaning: "The words that it shares with the report", Order: 32, Needs: NeedsMatches,
		// Each is a field of WordMatch.
		Features: []string{
			"text", "title", "prose", "quoted", "passage", "name", "owner", "name_share", "file", "path", "file_text",
			"name_holds", "path_holds",
		},
		Compute: computeWords, Reason: wordsReason,
	})
}

func computeWords(facts *Facts) func(int, Setter) {
	return func(i int, set Setter) {
		words := facts.matchOf(i).Words
		set("text", words.Text)
		set("title", words.Title)
		set("prose", words.Prose)
		set("quoted", words.Quoted)
		set("passage", words.Passage)
		set("name", words.Name)
		set("owner", words.Owner)
		set("name_share", words.NameShare)
		set("file", words.File)
		set("path", words.Path)
		set("file_text", words.FileText)
		set("name_holds", words.NameHolds)
		set("path_holds", words.PathHolds)
	}
}

func wordsReason(facts *Facts, candidate int) string {
	shared := facts.matchOf(candidate).Words.Shared
	if len(shared) == 0 {
		return ""
	}
	return "the code here shares words with the report (" + strings.Join(shared, ", ") + ")"
}
