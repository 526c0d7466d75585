    public int size() { // want function size+2; definition
        return count; // want exit; block
    }
