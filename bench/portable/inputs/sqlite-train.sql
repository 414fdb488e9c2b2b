-- A web site's log. pick(n) is a random number below n.
CREATE TABLE pages (path TEXT PRIMARY KEY, owner INTEGER, bytes INTEGER);
CREATE TABLE visits (second INTEGER, path TEXT, visitor INTEGER, status INTEGER);
WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 4000)
  INSERT INTO pages SELECT printf('/docs/%d.html', i), pick(70), pick(90000) FROM n;
CREATE INDEX by_visitor ON visits (visitor);
WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 50000)
  INSERT INTO visits SELECT i * 3, '/docs/' || pick(4500) || '.html', pick(6000), 200 + 100 * pick(4) FROM n;
CREATE INDEX by_status ON visits (status, path);
SELECT owner, sum(bytes), min(second) FROM visits LEFT JOIN pages USING (path) GROUP BY owner ORDER BY 2, 1;
SELECT visitor, count(*) FROM visits WHERE path NOT IN (SELECT path FROM pages) GROUP BY visitor HAVING count(*) > 1;
SELECT max(gap) FROM (SELECT second - lag(second) OVER (PARTITION BY visitor ORDER BY second) AS gap FROM visits);
DELETE FROM visits WHERE status = 500 OR path GLOB '*77*';
UPDATE visits SET visitor = visitor / 2 WHERE second % 4 = 1;
SELECT DISTINCT upper(substr(path, 7, 2)), status FROM visits ORDER BY 1, 2;
