(* Closures: parser combinators read JSON, and lazy sequences walk what they have read. *)

type json = Null | Number of int | Text of string | Items of json list | Fields of (string * json) list
type 'a parser = string -> int -> ('a * int) option

let return value : 'a parser = fun _ at -> Some (value, at)

let ( let* ) (first : 'a parser) (next : 'a -> 'b parser) : 'b parser =
 fun text at -> match first text at with None -> None | Some (value, at) -> next value text at

let ( <|> ) (first : 'a parser) (second : 'a parser) : 'a parser =
 fun text at -> match first text at with None -> second text at | found -> found

let map f parser = let* value = parser in return (f value)
let ( *> ) first second = let* _ = first in second
let ( <* ) first second = let* value = first in map (fun _ -> value) second

let satisfy test : char parser =
 fun text at -> if at < String.length text && test text.[at] then Some (text.[at], at + 1) else None

let rec some item = let* first = item in map (fun rest -> first :: rest) (many item)
and many item text at = (some item <|> return []) text at

let char c = satisfy (Char.equal c)
let symbol c = char c <* many (char ' ')
let separated item = (let* first = item in map (List.cons first) (many (symbol ',' *> item))) <|> return []
let digits = some (satisfy (fun c -> c >= '0' && c <= '9'))
let number = map (List.fold_left (fun sum c -> (sum * 10) + Char.code c - 48) 0) digits
let quoted = char '"' *> map (fun cs -> String.of_seq (List.to_seq cs)) (many (satisfy (fun c -> c <> '"'))) <* symbol '"'

let rec value text at =
  (map (fun n -> Number n) number
  <|> map (fun s -> Text s) quoted
  <|> (symbol '[' *> map (fun items -> Items items) (separated value) <* symbol ']')
  <|> (symbol '{' *> map (fun fields -> Fields fields) (separated field) <* symbol '}')
  <|> char 'n' *> char 'u' *> char 'l' *> char 'l' *> return Null)
    text at

and field text at = (let* name = quoted <* symbol ':' in map (fun v -> (name, v)) value) text at

let seed = ref 9

let below bound =
  seed := ((!seed * 75) + 74) mod 65537;
  !seed mod bound

let name () = String.init (3 + below 8) (fun _ -> Char.chr (97 + below 26))

let rec draw depth =
  match below (if depth = 0 then 3 else 9) with
  | 0 -> Null
  | 1 -> Number (below 60000)
  | 2 -> Text (name ())
  | 3 | 4 | 5 -> Items (List.init (below 8) (fun _ -> draw (depth - 1)))
  | _ -> Fields (List.init (below 8) (fun _ -> let key = name () in (key, draw (depth - 1))))

let rec show = function
  | Null -> "null"
  | Number n -> string_of_int n
  | Text s -> "\"" ^ s ^ "\""
  | Items items -> "[" ^ String.concat ", " (List.map show items) ^ "]"
  | Fields fields -> "{" ^ String.concat ", " (List.map (fun (k, v) -> show (Text k) ^ ": " ^ show v) fields) ^ "}"

let rec leaves = function
  | Items items -> Seq.concat_map leaves (List.to_seq items)
  | Fields fields -> Seq.concat_map (fun (key, v) -> Seq.cons (Text key) (leaves v)) (List.to_seq fields)
  | leaf -> Seq.return leaf

let weight = function Number n -> Some n | Text s -> Some (String.length s) | _ -> None

let () =
  let documents = List.init 60 (fun _ -> show (draw 5)) in
  let checksum = ref 0 in
  for _ = 1 to 90 do
    documents
    |> List.iter (fun text ->
           let json, _ = Option.get (value text 0) in
           let weights = Seq.filter_map weight (leaves json) in
           checksum := Seq.fold_left (fun sum n -> ((sum * 31) + n) mod 1000003) !checksum weights)
  done;
  Printf.printf "checksum %d\n" !checksum
