(* A large long-lived heap that is mutated: shortest routes through a road network whose roads keep changing. *)

module Frontier = Set.Make (struct
  type t = int * int

  let compare (d, v) (e, w) = if d <> e then Int.compare d e else Int.compare v w
end)

type town = { id : int; mutable roads : road list; mutable arrival : arrival option }
and road = { destination : town; length : int }
and arrival = { search : int; distance : int; route : town list }

let side = 400
let seed = ref 5

let below bound =
  seed := ((!seed * 69069) + 12345) land 0x3fffffff;
  (!seed lsr 8) mod bound

let towns = Array.init (side * side) (fun id -> { id; roads = []; arrival = None })

let rebuild_roads town =
  let row = town.id / side and column = town.id mod side in
  let road (down, right) =
    let row = row + down and column = column + right in
    if row < 0 || row >= side || column < 0 || column >= side then None
    else Some { destination = towns.((row * side) + column); length = 1 + below 50 }
  in
  town.roads <- List.filter_map road [ (0, 1); (1, 0); (0, -1); (-1, 0) ]

let known search town =
  match town.arrival with Some arrival when arrival.search = search -> Some arrival | _ -> None

let relax search here frontier { destination; length } =
  let distance = here.distance + length in
  let improve frontier =
    destination.arrival <- Some { search; distance; route = destination :: here.route };
    Frontier.add (distance, destination.id) frontier
  in
  match known search destination with
  | None -> improve frontier
  | Some old when distance < old.distance -> improve (Frontier.remove (old.distance, destination.id) frontier)
  | Some _ -> frontier

let shortest search start goal =
  let rec visit frontier =
    let ((_, id) as nearest) = Frontier.min_elt frontier in
    let town = towns.(id) in
    let here = Option.get town.arrival in
    if town == goal then here
    else visit (List.fold_left (relax search here) (Frontier.remove nearest frontier) town.roads)
  in
  start.arrival <- Some { search; distance = 0; route = [ start ] };
  visit (Frontier.singleton (0, start.id))

let () =
  Array.iter rebuild_roads towns;
  let any_town () = towns.(below (Array.length towns)) in
  let checksum = ref 0 in
  for search = 1 to 4 do
    let start = any_town () in
    let { distance; route; _ } = shortest search start (any_town ()) in
    checksum := List.fold_left (fun sum town -> ((sum * 31) + town.id) mod 1000003) (!checksum + distance) route;
    for _ = 1 to 20_000 do
      rebuild_roads (any_town ())
    done
  done;
  Printf.printf "checksum %d\n" !checksum
