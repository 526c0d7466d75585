package testrun

import (
	"slices"
	"testing"

	"bugmap/plugins/sdk"
)

var djangoSite = map[string]string{
	"site/manage.py": `import os, sys
os.environ.setdefault("DJANGO_SETTINGS_MODULE", "settings")
from django.core.management import execute_from_command_line
execute_from_command_line(sys.argv)
`,
	"site/settings.py": `SECRET_KEY = "test"
INSTALLED_APPS = ["shop"]
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "real.sqlite3"}}
`,
	"site/shop/__init__.py": "",
	"site/shop/models.py": `from django.db import models
class Order(models.Model):
    gross = models.IntegerField()
    def net(self, discount):
        return self.gross + discount
`,
	"site/shop/tests.py": `from django.test import TestCase, TransactionTestCase, tag
from .models import Order
class Flushed(TransactionTestCase):
    def test_starts_empty(self):
        self.assertEqual(Order.objects.count(), 0)
        Order.objects.create(gross=1)
class Orders(TestCase):
    @classmethod
    def setUpTestData(cls):
        Order.objects.create(gross=10)
    @tag("money")
    def test_discount(self):
        self.assertEqual(Order.objects.get().net(3), 7)
    def test_count(self):
        self.assertEqual(Order.objects.count(), 1)
`,
}

const djangoFailing = "shop.tests.Orders.test_discount"

var djangoBug = plantedBug{
	File:    "site/shop/models.py",
	Line:    5,
	Buggy:   "+ discount",
	Fixed:   "- discount",
	Failing: []string{djangoFailing},
}

func TestDjangoIsFoundAndRunsOnItsTestDatabase(t *testing.T) {
	harness, d := openPython(t, djangoSite)
	checkRunner(t, harness, d, djangoBug)
	recording := must(d.Trace(t.Context(), sdk.Focus{
		Test: djangoFailing, File: djangoBug.File, Function: "net", Kind: sdk.Method, First: 4, Last: 5,
		Statements: []int{5}, Call: 1, MostSteps: 10, ValueLength: 20, TestSeconds: 60,
	}))
	if len(recording.Steps) == 0 || recording.Steps[len(recording.Steps)-1].Value != "13" {
		t.Errorf("the trace is %+v", recording)
	}
	// A database in memory is made once, and each screened run has its own copy of it.
	for _, again := range []bool{false, true} {
		run := runPlan(t, d, sdk.Plan{Tests: []string{djangoFailing}, Screening: &sdk.Screening{Again: again}})
		if !run.Screened || len(run.Results) != 1 || run.Results[0].Message != "AssertionError: 13 != 7" {
			t.Errorf("screened: %+v", run)
		}
	}
}

func TestDjangoHonoursTheCommandAndReportsAModelThatCannotLoad(t *testing.T) {
	harness, d := openPython(
		t,
		djangoSite,
		"python3",
		"site/manage.py",
		"test",
		"shop",
		"--tag",
		"money",
		"--parallel",
		"2",
	)
	wantPython(t, runPlan(t, d, sdk.Plan{}), map[string]sdk.Outcome{djangoFailing: sdk.Failed})
	editPython(t, harness, djangoBug.File, "IntegerField", "Integer")
	run := runPlan(t, d, sdk.Plan{})
	isInModel := func(frame sdk.Frame) bool { return frame.File == djangoBug.File && frame.Line == 3 }
	if len(run.Results) != 1 || !slices.ContainsFunc(run.Results[0].Frames, isInModel) {
		t.Errorf("got %+v", run)
	}
}
