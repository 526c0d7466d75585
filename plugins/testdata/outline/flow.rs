impl<T> Stack<T> { // want definition
    /// Documented by a comment.
    #[inline] // want method Stack.find+16; definition+1
    fn find(&self, goal: i32) -> i32 {
        let double = |x| x * 2; // want simple; block+3; lambda double; simple; block
        let Some(n) = self.top() else { // want branch+2
            return 0; // want exit; block
        };
        for i in 0..n { // want loop; block
            if i == goal { // want branch; block
                break; // want exit; block
            }
        }
        let sign = if n < 0 { -1 } else { 1 }; // want branch; block; simple; block; simple; block
        match sign { // want branch; block
            1 => double(n), // want case; simple; block
            _ => 0, // want case; simple; block
        }
    }
}
