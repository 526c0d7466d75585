    public Point(int x) { // want method Point+2; definition
        this.x = x; // want simple; block
    }
