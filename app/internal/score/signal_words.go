package score

import "strings"

func init() {
	Register(&Signal{
		Name: "words", Meaning: "The words that it shares with the report", Order: 32, Needs: NeedsMatches,
		// Each is a field of WordMatch.
		Features: []string{
			"text", "quoted", "passage", "conditions", "title_covered", "prose_covered", "sample_covered",
			"qualified_name", "owner", "name_share", "name_and_place", "unnamed_path", "file", "file_text",
		},
		Compute: computeWords, Reason: wordsReason,
	})
}

func computeWords(facts *Facts) func(int, Setter) {
	const usualUnnamedPath = 10
	return func(i int, set Setter) {
		words := facts.matchOf(i).Words
		set("text", words.Text)
		set("quoted", words.Quoted)
		set("passage", words.Passage)
		set("conditions", words.Conditions)
		set("title_covered", words.TitleCovered)
		set("prose_covered", words.ProseCovered)
		set("sample_covered", words.SampleCovered)
		set("qualified_name", words.QualifiedName)
		set("owner", words.Owner)
		set("name_share", words.NameShare)
		set("name_and_place", flag(words.NameAndPlace))
		set("unnamed_path", words.UnnamedPath/usualUnnamedPath)
		set("file", words.File)
		set("file_text", words.FileText)
	}
}

func wordsReason(facts *Facts, candidate int) string {
	shared := facts.matchOf(candidate).Words.Shared
	if len(shared) == 0 {
		return ""
	}
	return "the code here shares words with the report (" + strings.Join(shared, ", ") + ")"
}
