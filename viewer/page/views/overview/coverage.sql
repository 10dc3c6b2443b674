SELECT * FROM coverage ORDER BY what <> 'named arrays', seconds DESC
