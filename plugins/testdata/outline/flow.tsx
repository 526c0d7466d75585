const List = ({ items }: Props) => { // want simple+3; block+3; lambda List+3
  if (!items) return null; // want branch; block; exit; block
  return <ul>{items.map((item) => <li>{item}</li>)}</ul>; // want exit; block; lambda; simple; block
};
