-- A shop. pick(n) is a random number below n.
CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT, region INTEGER);
CREATE TABLE orders (id INTEGER PRIMARY KEY, customer INTEGER, item TEXT, cents INTEGER, day INTEGER);
CREATE INDEX by_customer ON orders (customer, day);
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 10000)
  INSERT INTO customers SELECT i, printf('customer %x', pick(1000000)), pick(40) FROM n;
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 120000)
  INSERT INTO orders SELECT i, 1 + pick(10000), 'item-' || pick(3000), pick(50000), pick(365) FROM n;
CREATE INDEX by_item ON orders (item);
SELECT region, count(*), sum(cents) FROM orders JOIN customers ON customers.id = customer GROUP BY region;
SELECT item, max(cents), count(DISTINCT day) FROM orders GROUP BY item ORDER BY 2 DESC, 1 LIMIT 100;
SELECT count(*) FROM orders WHERE item LIKE '%-1_7%' OR cents % 97 = day;
SELECT name, (SELECT sum(cents) FROM orders WHERE customer = customers.id AND day < 200) FROM customers ORDER BY name, id;
SELECT sum(running) FROM (SELECT sum(cents) OVER (PARTITION BY customer ORDER BY day, id) AS running FROM orders);
UPDATE orders SET cents = cents + 100, day = day + 1 WHERE customer % 3 = 0;
DELETE FROM orders WHERE cents < 15000;
SELECT day, sum(cents) FROM orders GROUP BY day;
