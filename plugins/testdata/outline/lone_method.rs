    pub fn size(&self) -> usize { // want function size+2; definition
        self.count // want simple; block
    }
